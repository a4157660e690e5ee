<Replay version="1" fps="20" frames="62" window="320x240">
  <Checksums every="1s">ad564dfe 1522093e 24cfcffd 70d3e675</Checksums>
  <MovePath frame="1">0:1119,652 20:160,120</MovePath>
  <Key frame="21" key="D" duration="19"/>
  <Key frame="41" key="Space" duration="0"/>
  <Mouse frame="41" duration="0"/>
</Replay>
