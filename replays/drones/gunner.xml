<!-- A gunner keeps its distance, and shoots. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <EventStrip include="../strips/spawn-drone.xml">
    <Param name="kind" value="Gunner"/>
  </EventStrip>
  <Check tag="Drones/Gunner" property="translation.x" above="-120" duration="rest"/>
  <Check with="Laser" property="owner" equals="None" within="3s"/>
  <Check tag="Players/Player One" property="is_alive" equals="false" within="2s"/>
</Replay>
