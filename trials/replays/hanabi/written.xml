<Replay>
  <Key key="Space"/>
  <Check tag="Fountain" with="EffectSpawner" within="5"/>
  <Check tag="Fountain" component="EffectSpawner" property="cycle_time" above="0.2" within="30"/>
</Replay>
