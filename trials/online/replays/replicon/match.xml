<Replay>
  <Network latency="100ms" jitter="30ms" loss="0.1"/>
  <On peer="host">
    <Click text="Host"/>
    <Check text="Players: 1" within="1s"/>
    <Key key="5"/>
  </On>
  <On peer="guest">
    <Click text="Join"/>
    <Check text="Connected" within="5s"/>
    <Check tag="Board" property="cells[4]" equals="Host" within="3s" message="a late guest sees earlier claims"/>
  </On>
  <On peer="host"><Check text="Players: 2"/></On>

  <Parallel>
    <On peer="host">
      <Key key="1" delay="500ms"/>
      <Key key="2" delay="1s"/>
    </On>
    <On peer="guest">
      <Key key="9" delay="500ms"/>
      <Key key="5" delay="500ms"/>
      <Key key="7" delay="500ms"/>
    </On>
  </Parallel>
  <On peer="host"><Check tag="Board" property="cells[6]" equals="Guest" within="3s"/></On>
  <CheckSame peers="host, guest" tag="Board" component="Board" within="2s"/>

  <!-- Both claim one cell at once. The guest's claim has further to go. -->
  <Parallel>
    <On peer="host"><Key key="3" delay="1s"/></On>
    <On peer="guest">
      <Key key="3" delay="1s"/>
      <Key key="8" delay="500ms"/>
    </On>
  </Parallel>
  <On peer="guest">
    <Check tag="Board" property="cells[7]" equals="Guest" within="3s"/>
    <Check tag="Board" property="cells" equals="Host, Host, Host, Nobody, Host, Nobody, Guest, Guest, Guest"
           duration="3s"/>
    <Check text="Connected"/>
  </On>
  <CheckSame peers="host, guest" tag="Board" component="Board" within="2s"/>
</Replay>
