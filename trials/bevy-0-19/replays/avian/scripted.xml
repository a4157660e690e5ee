<Replay version="1" fps="20" frames="61" window="320x240">
  <Baseline/>
  <MovePath frame="1">0:1119,652 19:160,120</MovePath>
  <Key frame="20" key="D" duration="20"/>
  <Key frame="40" key="Space" duration="0"/>
  <Mouse frame="40" duration="0"/>
  <Check frame="60" resource="Bumps" equals="11"/>
  <Check frame="60" tag="Ball" component="Transform" property="translation" equals="138.15, -80, 0" tolerance="0.01"/>
  <Check frame="61" tag="Ball" component="Transform" property="translation" equals="138.13, -80, 0" tolerance="0.01"/>
</Replay>
