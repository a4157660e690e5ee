<!-- A drone that is still warping in neither hurts nor can be hurt. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Send type="SpawnDrone">(kind: Chaser, position: (-195.0, 0.0))</Send>
  <Key key="Space"/>
  <Check tag="Players/Player One" property="is_alive" equals="true" duration="800ms"/>
  <Check with="Drone" count="1"/>
  <Check tag="Players/Player One" property="is_alive" equals="false" within="200ms"/>
</Replay>
