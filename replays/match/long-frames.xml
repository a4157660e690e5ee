<!-- Half-second frames slow the match down, so a laser cannot jump over a ship. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Key key="Space"/>
  <Delta seconds="0.5" duration="30"/>
  <Check tag="Players/Player Two" property="is_alive" equals="false" within="30"/>
</Replay>
