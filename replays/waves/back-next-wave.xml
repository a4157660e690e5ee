<!-- A pilot who is out comes back with the next wave. -->
<Replay>
  <Set resource="Settings" property="lives" value="1"/>
  <EventStrip include="../strips/start-waves.xml"/>
  <EventStrip include="../strips/zap-player-two.xml"/>
  <Check tag="Players/Player Two" property="lives" equals="0" duration="1.8s"/>
  <Check tag="Players/Player Two" property="is_alive" equals="false"/>
  <Check tag="Players/Player Two" property="is_alive" equals="true" within="500ms"/>
  <Check resource="Waves" property="number" equals="1"/>
  <Check tag="Players/Player Two" property="lives" equals="1"/>
</Replay>
