<Replay>
  <Wait duration="5"/>
  <Key key="S" duration="10"/>
  <Key key="D" duration="50"/>
  <Key key="S" duration="10"/>
  <Check with="Poisoned"/>
  <Key key="W" duration="20"/>
  <Key key="D" duration="10"/>
  <Key key="E"/>
  <Wait duration="5"/>
  <Check with="Poisoned" exists="false"/>
  <Check with="Delver" property="health" equals="4"/>
</Replay>
