<Suite version="1" name="menus" timeout="30s" game="bin/game" fail-on-log="warn" gpu="true" tasks="threads" pace="real" serial="true">
  <Replays path="replay.xml"/>
  <Arg value="--name=${x} y"/>
  <Env name="GAME_LANG" value="en"/>
  <UserData path="saves/chapter-3"/>
</Suite>
