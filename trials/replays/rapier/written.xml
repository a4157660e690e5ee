<Replay>
  <Check tag="Ball" component="Transform" property="translation.y" below="-75" within="1s"/>
  <Key key="Space"/>
  <Check tag="Ball" component="Transform" property="translation.y" above="0" within="1s"/>
</Replay>
