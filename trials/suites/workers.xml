<Suite fail-on-log="warn">
  <Replays path="../replays/workers"/>
  <Arg value="workers"/>
</Suite>
