<!-- A darter creeps for two seconds, then lunges. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <EventStrip include="../strips/spawn-drone.xml">
    <Param name="kind" value="Darter"/>
  </EventStrip>
  <Watch tag="Drones/Darter" property="velocity.x"/>
  <Check tag="Drones/Darter" property="velocity.x" above="-25" duration="2s"/>
  <Check tag="Drones/Darter" property="velocity.x" below="-300" within="500ms"/>
  <Check tag="Players/Player One" property="is_alive" equals="false" within="1s"/>
</Replay>
