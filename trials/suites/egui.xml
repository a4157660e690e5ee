<Suite fail-on-log="warn">
  <Replays path="../replays/egui"/>
  <Arg value="egui"/>
</Suite>
