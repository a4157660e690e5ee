<Replay version="1" fps="20" frames="64" window="320x240" date="2027-01-01T09:34:55Z">
  <Baseline/>
  <MovePath frame="1">0:1119,652 19:160,120</MovePath>
  <Key frame="20" key="D" duration="20"/>
  <Key frame="40" key="Space" duration="0"/>
  <Mouse frame="40" duration="0"/>
  <Check frame="62" tag="Ball" component="Transform" property="translation" equals="8.14, -10.57, 0" tolerance="0.01" recorded="true"/>
  <Check frame="64" tag="Ball" component="Transform" property="translation" equals="8.51, -12.02, 0" tolerance="0.01" recorded="true"/>
</Replay>
