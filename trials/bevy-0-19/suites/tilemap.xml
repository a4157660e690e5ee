<Suite fail-on-log="warn">
  <Replays path="../../replays/tilemap"/>
  <Arg value="tilemap"/>
</Suite>
