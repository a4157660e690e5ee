<Suite fail-on-log="warn">
  <Replays path="../replays/rapier"/>
  <Arg value="rapier"/>
</Suite>
