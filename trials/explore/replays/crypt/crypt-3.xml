<Replay>
  <Check tag="Torchlight" component="Transform" finite="true" each="true" duration="always"/>
  <Wait duration="5"/>
  <Key key="S" duration="20"/>
  <Key key="W" duration="10"/>
  <Key key="D" duration="50"/>
  <Key key="S" duration="30"/>
  <Key key="A" duration="20"/>
  <Wait duration="5"/>
  <Check with="Poisoned"/>
  <Check with="Delver" property="place" equals="4, 2"/>
</Replay>
