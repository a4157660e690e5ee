<Suite fail-on-log="warn">
  <Replays path="../replays/menu"/>
  <Arg value="menu"/>
</Suite>
