<Replay>
  <Network latency="100ms"/>
  <On peer="host"><Click text="Host"/></On>
  <On peer="guest">
    <Click text="Join"/>
    <Check tag="Board" within="5s"/>
    <Key key="1"/>
    <Check tag="Board" property="cells[0]" equals="Guest" within="2s"/>
  </On>

  <!-- Each side gives up after 15 s of silence. -->
  <Network loss="1"/>
  <On peer="host"><Key key="2"/></On>
  <On peer="guest">
    <Check tag="Board" property="cells[1]" equals="Nobody" duration="1s"/>
    <Check text="Disconnected" within="16s"/>
    <Check tag="Board" exists="false"/>
  </On>
  <On peer="host"><Check text="Players: 1" within="2s"/></On>

  <Network loss="0"/>
  <On peer="guest">
    <Click text="Join"/>
    <Check tag="Board" property="cells[1]" equals="Host" within="5s" message="the guest gets the board again"/>
    <Check text="Connected"/>
    <Key key="3"/>
  </On>
  <On peer="host">
    <Check tag="Board" property="cells[2]" equals="Guest" within="2s"/>
    <Check text="Players: 2"/>
  </On>
  <CheckSame peers="host, guest" tag="Board" component="Board" within="2s"/>

  <On peer="guest">
    <Kill/>
    <Restart/>
    <Click text="Join"/>
    <Check tag="Board" property="cells[2]" equals="Guest" within="5s" message="a restarted guest gets the board"/>
    <Key key="4"/>
  </On>
  <On peer="host">
    <Check tag="Board" property="cells" within="2s"
           equals="Guest, Host, Guest, Guest, Nobody, Nobody, Nobody, Nobody, Nobody"/>
    <!-- The killed guest said no goodbye, so it counts until it times out. -->
    <Check text="Players: 3"/>
    <Check text="Players: 2" within="16s"/>
  </On>
  <CheckSame peers="host, guest" tag="Board" component="Board" within="2s"/>
</Replay>
