<Replay version="1" fps="20" frames="68" window="320x240">
  <Checksums every="1s">dc03ebda cd50722a cd50722a f840b44b</Checksums>
  <MovePath frame="1">0:1119,652 19:160,120</MovePath>
  <Key frame="20" key="D" duration="21"/>
  <Key frame="44" key="Space" duration="0"/>
  <Mouse frame="44" duration="0"/>
  <Check frame="62" resource="Shop" property="arrows" equals="1"/>
</Replay>
