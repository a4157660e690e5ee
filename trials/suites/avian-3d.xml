<Suite fail-on-log="warn">
  <Replays path="../replays/avian-3d"/>
  <Arg value="avian-3d"/>
</Suite>
