<Replay version="1" fps="20" frames="63" window="320x240">
  <Baseline/>
  <MovePath frame="1">0:1119,652 19:160,120</MovePath>
  <Key frame="20" key="D" duration="21"/>
  <Key frame="41" key="Space" duration="0"/>
  <Mouse frame="41" duration="0"/>
</Replay>
