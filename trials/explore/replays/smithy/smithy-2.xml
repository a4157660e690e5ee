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
  <Click text="Wield or sheathe"/>
  <Click text="Market"/>
  <Click text="Sell sword"/>
  <Wait duration="5"/>
  <Check resource="Smith" property="is_armed" equals="false"/>
</Replay>
