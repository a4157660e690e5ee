<Replay seed="4">
  <Check tag="Ball" property="x" equals="5"/>
</Replay>
