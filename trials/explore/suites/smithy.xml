<Suite fail-on-log="error">
  <Replays path="../replays/smithy"/>
  <Arg value="smithy"/>
</Suite>
