<Suite timeout="60s" fail-on-log="error">
  <Replays path="../replays/menus"/>
</Suite>
