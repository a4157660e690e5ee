<Replay version="1" fps="20" frames="81" window="320x240">
  <Baseline/>
  <Move frame="0" x="1119" y="652"/>
  <Move frame="27" x="160" y="120"/>
  <Key frame="27" key="D" duration="14"/>
  <Key frame="45" key="Space" duration="0"/>
  <Mouse frame="45" duration="0"/>
</Replay>
