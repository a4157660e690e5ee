<Suite timeout="120s" fail-on-log="error">
  <Replays path="../replays/looks"/>
</Suite>
