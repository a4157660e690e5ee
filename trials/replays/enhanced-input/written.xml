<Replay>
  <Key frame="2" key="D" duration="10"/>
  <Check tag="Ship" property="translation.x" equals="10"/>
  <Key key="Space" duration="5"/>
  <Check tag="Shot" count="1"/>
</Replay>
