<Replay>
  <Network latency="100ms" jitter="30ms" loss="0.1"/>
  <On peer="server"/>
  <!-- One after the other, since players are numbered as they join. -->
  <On peer="first">
    <Click text="Join"/>
    <Check text="Connected" within="5s"/>
    <Check tag="Player 1" within="3s"/>
    <Key key="Up"/>
  </On>
  <On peer="second">
    <Click text="Join"/>
    <Check text="Connected" within="5s"/>
    <Check tag="Player 2" within="3s"/>
    <Check tag="Player 1" component="Position" property="y" equals="1" within="3s"
           message="a late player sees earlier steps"/>
  </On>

  <Parallel>
    <On peer="first">
      <EventStrip repeat="12"><Key key="Right" delay="250ms"/></EventStrip>
      <EventStrip repeat="4"><Key key="Up" delay="250ms"/></EventStrip>
    </On>
    <On peer="second">
      <EventStrip repeat="6"><Key key="Down" delay="250ms"/></EventStrip>
      <EventStrip repeat="10"><Key key="Left" delay="250ms"/></EventStrip>
    </On>
  </Parallel>

  <!-- No step is lost or taken twice. -->
  <On peer="server">
    <Check tag="Player 1" component="Position" property="y" equals="5" within="3s"/>
    <Check tag="Player 2" component="Position" property="x" equals="-10" within="3s"/>
    <Wait duration="2s"/>
    <Check with="Player" count="2"/>
    <Check tag="Player 1" component="Position" property="x" equals="12"/>
    <Check tag="Player 1" component="Position" property="y" equals="5"/>
    <Check tag="Player 2" component="Position" property="x" equals="-10"/>
    <Check tag="Player 2" component="Position" property="y" equals="-6"/>
  </On>
  <CheckSame peers="server, first, second" tag="Player 1" component="Position" within="2s"/>
  <CheckSame peers="server, first, second" tag="Player 2" component="Position" within="2s"/>
</Replay>
