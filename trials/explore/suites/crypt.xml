<Suite fail-on-log="error">
  <Replays path="../replays/crypt"/>
  <Arg value="crypt"/>
</Suite>
