<Replay>
  <Wait duration="5"/>
  <Key key="S" duration="10"/>
  <Key key="D" duration="40"/>
  <Key key="S" duration="30"/>
  <Key key="A" duration="40"/>
  <Key key="E"/>
  <Key key="D" duration="40"/>
  <Key key="W" duration="30"/>
  <Key key="D" duration="60"/>
  <Key key="W" duration="10"/>
  <Key key="S" duration="20"/>
  <Key key="A" duration="10"/>
  <Key key="Space"/>
  <Key key="W" duration="20"/>
  <Wait duration="30"/>
  <Key key="S" duration="30"/>
  <Check with="Delver" property="bag" contains="Idol"/>
  <Key key="Q"/>
  <Key key="S" duration="10"/>
  <Wait duration="120"/>
  <Check tag="Idol" property="place" equals="10, 3"/>
</Replay>
