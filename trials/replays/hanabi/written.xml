<Replay>
  <Key key="Space"/>
  <Check tag="Fountain" with="EffectSpawner" within="5"/>
  <Wait duration="20"/>
</Replay>
