<!-- The match is over when the drones have taken everyone's last life. -->
<Replay seed="7">
  <Set resource="Settings" property="lives" value="1"/>
  <EventStrip include="../strips/start-waves.xml"/>
  <CheckLog contains="The drones take the arena" within="20s"/>
  <Check state="Screen" equals="Results" within="3s"/>
  <Check with="Drone" count="0"/>
</Replay>
