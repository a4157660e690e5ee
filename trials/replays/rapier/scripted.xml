<Replay version="1" fps="20" frames="61" window="320x240">
  <Baseline/>
  <MovePath frame="1">0:1119,652 19:160,120</MovePath>
  <Key frame="20" key="D" duration="20"/>
  <Key frame="40" key="Space" duration="0"/>
  <Mouse frame="40" duration="0"/>
  <Check frame="60" tag="Ball" component="Transform" property="translation" equals="0, 31.48, 0" tolerance="0.01"/>
  <Check frame="61" tag="Ball" component="Transform" property="translation" equals="0, 34.19, 0" tolerance="0.01"/>
</Replay>
