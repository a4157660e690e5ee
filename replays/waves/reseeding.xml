<!-- After a Seed, a wave is the one that this seed gives in looks/wave-schedules. -->
<Replay seed="1">
  <EventStrip include="../strips/start-waves.xml"/>
  <Send type="StartWave">(number: 1)</Send>
  <Check tag="Wave" property="squads[0].gate" not="-118, -142" within="1"/>
  <Seed stream="drones" value="7"/>
  <Send type="StartWave">(number: 1)</Send>
  <Check tag="Wave" property="squads[0].gate" equals="-118, -142" within="1"/>
</Replay>
