<Suite fail-on-log="warn">
  <Replays path="../replays/enhanced-input"/>
  <Arg value="enhanced-input"/>
</Suite>
