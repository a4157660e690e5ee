<Replay version="1" fps="20" frames="66" window="320x240">
  <Checksums every="1s">f334580d f334580d f334580d 2370db70</Checksums>
  <Move frame="1" x="1119" y="652"/>
  <Move frame="22" x="160" y="120"/>
  <Key frame="22" key="D" duration="20"/>
  <Key frame="42" key="Space" duration="0"/>
  <Mouse frame="42" duration="0"/>
  <Check frame="62" tag="Fountain" component="EffectSpawner" property="cycle_time" equals="0.80000013"/>
  <Check frame="62" tag="Fountain" component="EffectSpawner" property="spawn_remainder" equals="0.0000026226044"/>
  <Check frame="66" tag="Fountain" component="EffectSpawner" property="completed_cycle_count" equals="1"/>
  <Check frame="66" tag="Fountain" component="EffectSpawner" property="cycle_time" equals="0.00000011920929"/>
  <Check frame="66" tag="Fountain" component="EffectSpawner" property="spawn_remainder" equals="0.0000023841858"/>
</Replay>
