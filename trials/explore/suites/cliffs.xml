<Suite fail-on-log="error">
  <Replays path="../replays/cliffs"/>
  <Arg value="cliffs"/>
</Suite>
