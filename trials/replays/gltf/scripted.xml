<Replay version="1" fps="20" frames="63" window="320x240">
  <Checksums every="1s">2c363d26 f5f3d225 b6f08e24 1e777b60</Checksums>
  <MovePath frame="1">0:1119,652 20:160,120</MovePath>
  <Key frame="21" key="D" duration="21"/>
  <Key frame="42" key="Space" duration="0"/>
  <Mouse frame="45" duration="0"/>
  <Check frame="60" resource="Clicks" equals="1"/>
</Replay>
