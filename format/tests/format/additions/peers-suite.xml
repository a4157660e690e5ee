<Suite>
  <Replays path="peers.xml"/>
  <Peer name="host" bin="server">
    <Arg value="--host"/>
    <Env name="PORT" value="5000"/>
    <UserData path="saves"/>
  </Peer>
  <Peer name="guest" game="../dist/game"/>
</Suite>
