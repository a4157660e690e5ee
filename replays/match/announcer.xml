<!-- Lines are shown for a second and a half, in order, and logged. -->
<Replay>
  <EventStrip include="../strips/start-waves.xml"/>
  <Check text="Get ready" within="2" duration="1.4s"/>
  <Check text="Get ready" exists="false" within="200ms"/>
  <Check text="Wave 1" within="2s"/>
  <CheckLog contains="announcer: Get ready"/>
  <CheckLog contains="announcer: Wave 1"/>
</Replay>
