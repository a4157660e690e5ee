<Suite fail-on-log="warn">
  <Replays path="../replays/ggrs"/>
  <Peer name="left">
    <Arg value="ggrs"/>
    <Arg value="0"/>
  </Peer>
  <Peer name="right">
    <Arg value="ggrs"/>
    <Arg value="1"/>
  </Peer>
</Suite>
