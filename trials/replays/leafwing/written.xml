<Replay>
  <Key key="D" duration="10"/>
  <Check tag="Ship" component="Transform" property="translation.x" equals="10"/>
  <Key key="Space"/>
  <Check tag="Shot" count="1" within="2"/>
  <PadButton delay="2" button="South"/>
  <Check tag="Shot" count="2" within="2"/>
</Replay>
