<Suite fail-on-log="warn">
  <Replays path="../replays/avian"/>
  <Arg value="avian"/>
</Suite>
