<Replay>
  <Key frame="1" key="Space"/>
  <Check resource="Rings" equals="1"/>
  <Wait duration="20"/>
</Replay>
