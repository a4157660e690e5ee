<Suite fail-on-log="warn">
  <Replays path="../replays/ldtk"/>
  <Arg value="ldtk"/>
</Suite>
