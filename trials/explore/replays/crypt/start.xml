<Replay>
  <Wait duration="5"/>
  <Key key="D" duration="20"/>
  <Key key="S" duration="10"/>
  <Key key="A" duration="10"/>
  <Key key="W" duration="10"/>
  <Key key="E" delay="5" duration="4"/>
  <Key key="Enter" delay="5" duration="4"/>
  <Key key="Q" delay="5" duration="4"/>
  <Key key="Space" delay="5" duration="4"/>
  <Key key="S" duration="20"/>
  <Check with="Delver" property="bombs" equals="1"/>
  <Check with="Delver" property="potions" equals="0"/>
</Replay>
