<Suite timeout="60s" fail-on-log="error">
  <Replays path="../replays/damaged-save"/>
  <UserData path="user-data/cut-short"/>
</Suite>
