<Replay>
  <!-- No loss: the goodbye is a single packet. -->
  <Network latency="100ms"/>
  <On peer="host"><Click text="Host"/></On>
  <On peer="guest">
    <Click text="Join"/>
    <Check tag="Board" within="5s"/>
    <Key key="1"/>
  </On>
  <On peer="host">
    <Check tag="Board" property="cells[0]" equals="Guest" within="2s"/>
    <Check text="Players: 2"/>
  </On>

  <On peer="guest">
    <Key key="Escape"/>
    <CheckExit/>
  </On>
  <On peer="host">
    <Check text="Players: 1" within="1s" message="the host need not wait for a timeout"/>
    <Key key="2"/>
    <Check tag="Board" property="cells[1]" equals="Host" within="1s"/>
    <Check tag="Board" property="cells[0]" equals="Guest"/>
  </On>
</Replay>
