<!-- The first wave comes after three seconds, and is all chasers. -->
<Replay seed="7">
  <EventStrip include="../strips/start-waves.xml"/>
  <Check with="Drone" count="0" duration="2.9s"/>
  <Check with="Drone" count-min="3" count-max="4" within="250ms"/>
  <Check tag="HUD/Progress" text="WAVE 1/8"/>
  <Check with="Drone" property="kind" equals="Chaser" each="true" duration="2s"/>
</Replay>
