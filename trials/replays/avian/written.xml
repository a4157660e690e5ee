<Replay>
  <Check tag="Ball" component="Transform" property="translation.y" below="-75" within="1s"/>
  <Check resource="Bumps" equals="1" within="10"/>
  <Key key="D" duration="40"/>
  <Check resource="Bumps" above="1"/>
  <Check tag="Ball" component="Transform" property="translation.x" above="-20"/>
</Replay>
