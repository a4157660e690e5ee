<Replay>
  <Wait duration="5"/>
  <Key key="D" duration="25"/>
  <Key key="Space" duration="6"/>
  <Key key="A" duration="20"/>
  <Key key="E" delay="30" duration="4"/>
  <Key key="Enter" delay="5" duration="4"/>
  <Key key="Q" delay="5" duration="4"/>
  <Key key="D" duration="20"/>
  <Check with="Climber" property="rockets" equals="1"/>
</Replay>
