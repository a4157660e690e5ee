<Replay>
  <Click text="Market"/>
  <Click text="Buy ore"/>
  <Click text="Buy wood"/>
  <Click text="Forge"/>
  <Click text="Smelt ore"/>
  <Click text="Home"/>
  <Click text="Sleep"/>
  <Click text="Forge"/>
  <Click text="Forge sword"/>
  <Click text="Home"/>
  <Click text="Sleep"/>
  <Click text="Market"/>
  <Click text="Sell sword"/>
  <Click text="Show voucher"/>
  <Click text="Buy back"/>
  <Wait duration="5"/>
  <Check resource="Smith" property="bag" contains="Sword"/>
</Replay>
