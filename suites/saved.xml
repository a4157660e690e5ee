<Suite timeout="60s" fail-on-log="error">
  <Replays path="../replays/saved"/>
  <UserData path="user-data/veteran"/>
</Suite>
