<Suite fail-on-log="warn">
  <Replays path="../replays/leafwing"/>
  <Arg value="leafwing"/>
</Suite>
