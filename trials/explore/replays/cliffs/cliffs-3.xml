<Replay>
  <Wait duration="5"/>
  <Key key="D">
    <Check with="Climber" component="Transform" property="translation.x" above="120" within="6s"/>
  </Key>
  <Key key="Space"/>
  <Key key="D">
    <Check with="Climber" component="Transform" property="translation.x" above="176" within="6s"/>
  </Key>
  <Check with="Climber" property="gems" equals="1" within="2s"/>
  <Key key="D">
    <Check with="Climber" component="Transform" property="translation.x" above="256" within="6s"/>
  </Key>
  <Wait duration="40"/>
  <Key key="E"/>
  <Key key="D" duration="35"/>
  <Wait duration="5"/>
  <Check with="Climber" component="Transform" property="translation.x" below="300"/>
  <Check with="Climber" property="gems" equals="1"/>
</Replay>
