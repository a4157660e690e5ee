<Replay version="1" fps="20" frames="68" window="320x240" date="2027-01-01T09:36:24Z">
  <Baseline/>
  <Move frame="0" x="1119" y="652"/>
  <Move frame="24" x="160" y="120"/>
  <Key frame="24" key="D" duration="18"/>
  <Key frame="42" key="Space" duration="0"/>
  <Mouse frame="42" duration="0"/>
  <Check frame="63" tag="Door" component="Transform" property="translation" equals="100, 0, 0" tolerance="0.01" recorded="true"/>
</Replay>
