<Suite fail-on-log="warn">
  <Replays path="../replays/gltf"/>
  <Arg value="gltf"/>
</Suite>
