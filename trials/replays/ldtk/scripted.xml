<Replay version="1" fps="20" frames="62" window="320x240">
  <Checksums every="1s">8ac62b78 ff16e183 2f67d6dc f3898093</Checksums>
  <Move frame="0" x="1119" y="652"/>
  <Move frame="21" x="160" y="120"/>
  <Key frame="21" key="D" duration="20"/>
  <Key frame="41" key="Space"/>
  <Mouse frame="42" duration="0"/>
</Replay>
