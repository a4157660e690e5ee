<!-- Three quick kills are worth 10, 20 and 30. The run ends two seconds after the last. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Watch tag="Players/Player One" property="combo"/>
  <Send type="SpawnDrone">(kind: Chaser, position: (-100.0, 0.0))</Send>
  <Send type="SpawnDrone">(kind: Chaser, position: (-70.0, 0.0))</Send>
  <Send type="SpawnDrone">(kind: Chaser, position: (-40.0, 0.0))</Send>
  <Key key="Space" delay="1s" duration="500ms"/>
  <Check tag="Players/Player One" property="points" equals="60" within="1s"/>
  <Check tag="Effects/Points" text="+30" within="1"/>
  <Check tag="HUD/Player One/Combo" text="x3" duration="1.9s"/>
  <Check tag="Players/Player One" property="combo" equals="0" within="200ms"/>
</Replay>
