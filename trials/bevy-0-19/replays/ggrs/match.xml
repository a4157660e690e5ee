<Replay>
  <Network latency="100ms" jitter="30ms" loss="0.1"/>
  <Parallel>
    <On peer="left"><Check text="Running" within="6s"/></On>
    <On peer="right"><Check text="Running" within="6s"/></On>
  </Parallel>

  <!-- Each press glides 30 units. It ends during its glide, which the other peer has to roll back. -->
  <Parallel>
    <On peer="left">
      <EventStrip repeat="3"><Key key="Right" delay="750ms" duration="250ms"/></EventStrip>
      <EventStrip repeat="2"><Key key="Up" delay="750ms" duration="250ms"/></EventStrip>
    </On>
    <On peer="right">
      <Key key="Down" delay="850ms" duration="250ms"/>
      <EventStrip repeat="4"><Key key="Left" delay="750ms" duration="250ms"/></EventStrip>
    </On>
  </Parallel>

  <!-- Predictions can agree by chance, so they are given time to be confirmed. -->
  <Wait duration="1500ms"/>
  <!-- avian, in the same binary, has a Position too. -->
  <CheckSame peers="left, right" tag="Player 0" component="trials_0_19::ggrs::Position" within="2s"/>
  <CheckSame peers="left, right" tag="Player 1" component="trials_0_19::ggrs::Position" within="2s"/>
  <On peer="left">
    <Check tag="Player 1" property="x" equals="-120"/>
    <Check tag="Player 1" property="y" equals="-30"/>
    <Check text="Running"/>
  </On>
  <On peer="right">
    <Check tag="Player 0" property="x" equals="90"/>
    <Check tag="Player 0" property="y" equals="60"/>
    <Check text="Running"/>
  </On>
</Replay>
