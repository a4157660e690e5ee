<Suite fail-on-log="warn">
  <Replays path="../replays/lightyear"/>
  <Peer name="server">
    <Arg value="lightyear"/>
    <Arg value="server"/>
  </Peer>
  <Peer name="first">
    <Arg value="lightyear"/>
    <Arg value="client"/>
  </Peer>
  <Peer name="second">
    <Arg value="lightyear"/>
    <Arg value="client"/>
  </Peer>
</Suite>
