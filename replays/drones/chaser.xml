<!-- A chaser flies into the nearest ship, which earns nobody anything. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <EventStrip include="../strips/spawn-drone.xml">
    <Param name="kind" value="Chaser"/>
  </EventStrip>
  <Check tag="Players/Player One" property="is_alive" equals="false" within="4s"/>
  <Check with="Drone" count="0"/>
  <Check with="Player" property="points" equals="0" each="true"/>
</Replay>
