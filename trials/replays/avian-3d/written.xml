<Replay>
  <Check frame="60" tag="Ball" component="Transform" property="translation.y" equals="1" tolerance="0.05"/>
  <Key key="D" duration="60"/>
  <Check tag="Ball" component="Transform" property="translation.y" below="-2" within="1s"/>
</Replay>
