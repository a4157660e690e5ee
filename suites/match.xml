<Suite timeout="60s" fail-on-log="error">
  <Replays path="../replays/match"/>
</Suite>
