<Replay>
  <Check with="TilePos" count="32"/>
  <Key key="Space"/>
  <Check with="TilePos" count="31" within="2"/>
</Replay>
