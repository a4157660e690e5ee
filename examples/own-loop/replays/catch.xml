<Replay seed="3">
  <Check tag="Ball" property="x" equals="329"/>
  <Key key="Left">
    <Check tag="Basket" property="x" max="340" within="1s"/>
  </Key>
  <Check text="Caught: 1" within="2s"/>
  <Snapshot name="caught"/>
</Replay>
