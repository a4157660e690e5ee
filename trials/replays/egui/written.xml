<Replay>
  <Check text="Sell" enabled="false" within="5"/>
  <Click text="Buy an arrow"/>
  <Check resource="Shop" property="arrows" equals="1"/>
  <Check text-matches="^1 arrows?$"/>
  <Click text="Sell"/>
  <Check text="0 arrows" role="Label" in-view="true"/>

  <Click role="TextInput" text="Your name"/>
  <Type text="Ada"/>
  <Compose text="さん"/>
  <Check resource="Shop" property="buyer" equals="Adaさん"/>
  <Check role="TextInput" text="Adaさん"/>
</Replay>
