<Replay>
  <Check with="Hero" component="Transform" property="translation.x" equals="24" within="10"/>
  <Check with="IntGridCell" count="4"/>
  <Key key="D" duration="10"/>
  <Check with="Hero" component="Transform" property="translation.x" equals="34"/>
</Replay>
