<!-- Sparks have their own random stream: after a shower of them, wave 1 is the one in looks/wave-schedules. -->
<Replay seed="7">
  <EventStrip include="../strips/start-waves.xml"/>
  <EventStrip include="../strips/zap-player-two.xml"/>
  <Check tag="Effects/Spark" count-min="30"/>
  <Check tag="Wave" property="squads[0].gate" equals="-118, -142" within="3s"/>
  <Check tag="Wave" property="squads[3].gate" equals="-294, -43"/>
</Replay>
