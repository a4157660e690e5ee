<!-- The whole state of the ships at the start, as text, and after some flying, as a hash. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Snapshot name="at-the-start" tag="Players" components="Player, Shield, Weapon, Dash, Score, Body, Transform"/>
  <Parallel>
    <Key key="W" duration="500ms"/>
    <Key key="Q" delay="250ms"/>
    <Key key="Left" duration="1s"/>
    <Key key="Period" delay="500ms"/>
  </Parallel>
  <CheckHash tag="Players" equals="aee915fb47a107cd"/>
</Replay>
