<Replay>
  <Click text="Market"/>
  <Click text="Buy ore"/>
  <Click text="Forge"/>
  <Click text="Smelt ore"/>
  <Click text="Home"/>
  <Click text="Sleep"/>
  <Check resource="Smith" property="bag" contains="Ingot" within="5"/>
</Replay>
