<Replay>
  <Wait duration="5"/>
  <Key key="D">
    <Check with="Climber" component="Transform" property="translation.x" above="65" within="6s"/>
  </Key>
  <Key key="E"/>
  <Key key="D">
    <Check with="Climber" component="Transform" property="translation.x" above="120" within="6s"/>
  </Key>
  <Key key="Space"/>
  <Key key="D">
    <Check with="Climber" component="Transform" property="translation.x" above="176" within="6s"/>
  </Key>
  <Wait duration="40"/>
  <Check with="Climber" property="has_barrel" equals="true"/>
</Replay>
