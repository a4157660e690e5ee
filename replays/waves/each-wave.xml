<!-- A wave has three squads more than its number, and begins by sending drones. -->
<Replay seed="7">
  <Param name="wave"/>
  <Param name="squads"/>
  <Case name="wave-1"><Param name="wave" value="1"/><Param name="squads" value="4"/></Case>
  <Case name="wave-2"><Param name="wave" value="2"/><Param name="squads" value="5"/></Case>
  <Case name="wave-3"><Param name="wave" value="3"/><Param name="squads" value="6"/></Case>
  <Case name="wave-4"><Param name="wave" value="4"/><Param name="squads" value="7"/></Case>
  <Case name="wave-5"><Param name="wave" value="5"/><Param name="squads" value="8"/></Case>
  <Case name="wave-6"><Param name="wave" value="6"/><Param name="squads" value="9"/></Case>
  <Case name="wave-7"><Param name="wave" value="7"/><Param name="squads" value="10"/></Case>
  <Case name="wave-8"><Param name="wave" value="8"/><Param name="squads" value="11"/></Case>

  <EventStrip include="../strips/start-waves.xml"/>
  <Send type="StartWave">(number: ${wave})</Send>
  <Check tag="Wave" property="squads" count="${squads}" within="1"/>
  <Check text="WAVE ${wave}/8" within="1s"/>
  <Check with="Drone" count-min="1" within="1s"/>
</Replay>
