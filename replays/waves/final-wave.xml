<!-- Clearing the eighth wave ends the match. A bot's score is no best score. -->
<Replay seed="7">
  <Set resource="Settings" property="lives" value="9"/>
  <EventStrip include="../strips/start-with-bots.xml"/>
  <Watch tag="Players/Player Two" property="points"/>
  <Send type="StartWave">(number: 8)</Send>
  <CheckLog contains="Final wave" within="2s"/>
  <CheckLog contains="The arena is clear" within="60s"/>
  <Check resource="Waves" property="number" equals="8"/>
  <Check tag="Results/Standing" count="4" within="3s"/>
  <Check resource="Standings" property="best_first[3].seat" equals="0"/>
  <Check resource="Settings" property="best_score" equals="0"/>
</Replay>
