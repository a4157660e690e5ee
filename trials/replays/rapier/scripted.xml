<Replay version="1" fps="20" frames="63" window="320x240">
  <Checksums every="1s">eba1f97f 5ff4e0b8 1c455072 0b514801</Checksums>
  <Move frame="1" x="1119" y="652"/>
  <Move frame="22" x="160" y="120"/>
  <Key frame="22" key="D" duration="19"/>
  <Key frame="41" key="Space"/>
  <Mouse frame="42" duration="0"/>
  <Check frame="61" tag="Ball" component="Velocity" property="linear" equals="0, 173.00049"/>
  <Key frame="62" key="AltLeft"/>
  <Check frame="63" tag="Ball" component="Velocity" property="linear" equals="0, 140.30054"/>
</Replay>
