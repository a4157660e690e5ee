<!-- The title screen and a match, as they are rendered. -->
<Replay window="640x360">
  <Check text="ARENA" within="1s"/>
  <Screenshot name="title"/>
  <EventStrip include="../strips/pose-scene.xml"/>
  <Screenshot name="arena"/>
</Replay>
