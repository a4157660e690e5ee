<Replay>
  <Click text="Market"/>
  <Click text="Buy ore"/>
  <Click text="Home"/>
  <Click text="Sleep"/>
  <Click text="Forge"/>
  <Click text="Smelt ore"/>
  <Click text="Market"/>
  <Click text="Buy wood"/>
  <Click text="Buy wood"/>
  <Click text="Buy wood"/>
  <Click text="Buy wood"/>
  <Click text="Buy wood"/>
  <Click text="Home"/>
  <Click text="Sleep"/>
  <Wait duration="5"/>
  <Check resource="Smith" property="day" equals="3"/>
  <Check resource="Smith" property="is_smelting" equals="true"/>
</Replay>
