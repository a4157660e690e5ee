<!-- A dash destroys even a drone that takes two lasers, and the ship is unhurt. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Check tag="Players/Player One" property="is_alive" equals="true" duration="rest"/>
  <EventStrip include="../strips/spawn-drone.xml">
    <Param name="kind" value="Gunner"/>
    <Param name="position" value="(-150.0, 0.0)"/>
  </EventStrip>
  <Key key="Q"/>
  <Check tag="Players/Player One" property="points" equals="30" within="250ms"/>
</Replay>
