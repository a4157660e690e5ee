<!-- A worse match leaves the saved best score alone. -->
<Replay>
  <Set resource="Settings" property="lives" value="1"/>
  <Set resource="Settings" property="players" value="2"/>
  <Set resource="Settings" property="mutators.energy_shield" value="false"/>
  <EventStrip include="../strips/start-duel.xml"/>
  <EventStrip include="../strips/zap-player-two.xml"/>
  <Check text="Ada wins" within="3s"/>
  <Click text="Main Menu"/>
  <Check text="Best score: 4200" within="1s"/>
</Replay>
