<Replay version="1" fps="20" frames="65" window="320x240" date="2027-01-01T09:34:55Z">
  <Baseline/>
  <Move frame="0" x="1119" y="652"/>
  <Move frame="21" x="160" y="120"/>
  <Key frame="21" key="D" duration="20"/>
  <Key frame="41" key="Space" duration="2"/>
  <Mouse frame="43" duration="0"/>
  <Check frame="63" resource="Bumps" equals="8" recorded="true"/>
  <Check frame="63" tag="Ball" component="Transform" property="translation" equals="121.69, -80, 0" tolerance="0.01" recorded="true"/>
  <Check frame="65" tag="Ball" component="Transform" property="translation" equals="121.13, -80, 0" tolerance="0.01" recorded="true"/>
</Replay>
