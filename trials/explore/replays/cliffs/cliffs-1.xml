<Replay>
  <Check tag="Exhaust" component="Transform" finite="true" each="true" duration="always"/>
  <Wait duration="5"/>
  <Key key="A">
    <Check with="Climber" component="Transform" property="translation.x" below="-20" within="6s"/>
  </Key>
  <Key key="Space"/>
  <Key key="A">
    <Check with="Climber" component="Transform" property="translation.x" below="-85" within="6s"/>
  </Key>
  <Check with="Climber" property="has_boots" equals="true" within="1s"/>
  <Key key="D">
    <Check with="Climber" component="Transform" property="translation.x" above="285" within="6s"/>
  </Key>
  <Key key="Space"/>
  <Key key="D">
    <Check with="Climber" component="Transform" property="translation.x" above="405" within="6s"/>
  </Key>
  <Key key="Q"/>
  <Wait duration="5"/>
  <Check with="Climber" property="rockets" equals="1"/>
</Replay>
