<Replay version="1" fps="20" frames="63" window="320x240" date="2027-01-01T09:37:37Z">
  <Baseline/>
  <MovePath frame="1">0:1119,652 19:160,120</MovePath>
  <Key frame="20" key="D" duration="21"/>
  <Key frame="41" key="Space" duration="0"/>
  <Mouse frame="41" duration="0"/>
  <Check frame="61" tag="Ship" component="Transform" property="translation" equals="21, 0, 0" tolerance="0.01" recorded="true"/>
</Replay>
