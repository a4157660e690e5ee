<Suite fail-on-log="error">
  <Replays path="../../replays/widgets"/>
  <Arg value="widgets"/>
</Suite>
