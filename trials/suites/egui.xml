<!-- With no real window, bevy_egui warns that it cannot reach one for input methods. -->
<Suite fail-on-log="error">
  <Replays path="../replays/egui"/>
  <Arg value="egui"/>
</Suite>
