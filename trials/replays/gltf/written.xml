<Replay>
  <Check tag="Tower/Sail" within="5"/>
  <Click delay="2" x="160" y="120"/>
  <Check resource="Clicks" equals="1" within="3"/>
  <Key key="D" duration="10"/>
  <Check tag="Sail" component="Transform" property="rotation.z" equals="0.247" tolerance="0.001"/>
</Replay>
