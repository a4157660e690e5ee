<Replay>
  <Wait duration="5"/>
  <Key key="S" duration="10"/>
  <Key key="D" duration="40"/>
  <Key key="S" duration="30"/>
  <Key key="A" duration="40"/>
  <Key key="E"/>
  <Key key="D" duration="40"/>
  <Key key="W" duration="30"/>
  <Key key="D" duration="20"/>
  <Key key="Space"/>
  <Key key="A" duration="20"/>
  <Wait duration="40"/>
  <Check with="Bomb" exists="false"/>
  <Check with="Delver" property="bombs" equals="1"/>
</Replay>
