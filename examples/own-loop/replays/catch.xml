<Replay seed="3">
  <Key key="Right">
    <Check tag="Basket" property="x" min="600" within="1s"/>
  </Key>
  <Check text="Caught: 1" within="2s"/>
  <Snapshot name="caught"/>
</Replay>
