<Replay version="1" fps="20" frames="65" window="320x240">
  <Baseline/>
  <MovePath frame="1">0:1119,652 20:160,120</MovePath>
  <Key frame="21" key="D" duration="20"/>
  <Key frame="41" key="Space" duration="0"/>
  <Mouse frame="41" duration="0"/>
  <Check frame="61" tag="Hero" component="Transform" property="translation" equals="44, 8, 0" tolerance="0.01"/>
</Replay>
