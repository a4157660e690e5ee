<Suite fail-on-log="warn">
  <Replays path="../replays/hanabi"/>
  <Arg value="hanabi"/>
</Suite>
