<Suite fail-on-log="warn">
  <Replays path="../replays/tweening"/>
  <Arg value="tweening"/>
</Suite>
