<Suite fail-on-log="warn">
  <Replays path="../../replays/kira"/>
  <Arg value="kira"/>
</Suite>
