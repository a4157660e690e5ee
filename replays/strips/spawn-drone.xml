<!-- Brings in one drone, by default in Player One's line of fire, and waits out its warp. -->
<EventStrip>
  <Param name="kind"/>
  <Param name="position" default="(-50.0, 0.0)"/>
  <Send type="SpawnDrone">(kind: ${kind}, position: ${position})</Send>
  <Check tag="Drones/${kind}" property="warps_for" equals="0" within="1s"/>
</EventStrip>
