<Suite fail-on-log="warn">
  <Replays path="../../replays/avian/written.xml"/>
  <!-- avian 0.8 simulates a little differently. -->
  <Replays path="../replays/avian"/>
  <Arg value="avian"/>
</Suite>
