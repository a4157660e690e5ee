<Replay version="1" fps="20" frames="63" window="320x240">
  <Checksums every="1s">838b7608 f9daa67f f9daa67f 7a5e1a2b</Checksums>
  <Move frame="1" x="1119" y="652"/>
  <Move frame="22" x="160" y="120"/>
  <Key frame="22" key="D" duration="18"/>
  <Key frame="40" key="Space" duration="2"/>
  <Mouse frame="42" duration="0"/>
  <Check frame="61" tag="Map" component="TileStorage" property="tiles[0]" equals="None"/>
</Replay>
