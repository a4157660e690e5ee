<Replay>
  <Click frame="3" x="160" y="120"/>
  <Check resource="Shop" property="arrows" equals="1" within="3"/>
  <Click x="160" y="20"/>
  <Wait duration="2"/>
  <Type text="Ada"/>
  <Check resource="Shop" property="buyer" equals="Ada" within="3"/>
</Replay>
