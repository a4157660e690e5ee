<!-- Starts a wave, and pins when and where each of its squads will come. -->
<EventStrip>
  <Param name="number"/>
  <Send type="StartWave">(number: ${number})</Send>
  <Check resource="Waves" property="number" equals="${number}" within="1"/>
  <Snapshot name="wave-${number}" tag="Wave" components="WavePlan"/>
</EventStrip>
