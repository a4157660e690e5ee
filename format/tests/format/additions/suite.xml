<Suite display="true" render-world="always">
  <Replays path="pad-codes.xml"/>
</Suite>
