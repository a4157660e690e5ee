<Suite fail-on-log="warn">
  <Replays path="../replays/replicon"/>
  <Peer name="host">
    <Arg value="replicon"/>
    <Arg value="host"/>
  </Peer>
  <Peer name="guest">
    <Arg value="replicon"/>
    <Arg value="guest"/>
  </Peer>
  <!-- renet logs the end of a connection as an error. -->
  <AllowLog matches="Failed to update client: disconnected"/>
  <AllowLog matches="discarded .* due to a disconnect"/>
</Suite>
