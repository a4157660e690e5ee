<Replay version="1" fps="20" frames="63" window="320x240">
  <Baseline/>
  <MovePath frame="1">0:1119,652 20:160,120</MovePath>
  <Key frame="21" key="D" duration="22"/>
  <Key frame="43" key="Space" duration="0"/>
  <Mouse frame="43" duration="0"/>
  <Check frame="61" resource="Shop" property="arrows" equals="1"/>
</Replay>
