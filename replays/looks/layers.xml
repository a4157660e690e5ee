<!-- What is drawn over what, checked without a GPU. -->
<Replay window="640x360">
  <EventStrip include="../strips/pose-scene.xml"/>
  <Snapshot name="arena" kind="layers"/>
</Replay>
