<!-- The game starts as this player left it. -->
<Replay>
  <Check text="Best score: 4200" within="1s"/>
  <EventStrip include="../strips/start-waves.xml"/>
  <Check tag="HUD/Player One" text="Ada" within="1s"/>
  <Check with="Player" count="3"/>
  <Check with="Player" property="lives" equals="5" each="true"/>
  <Check with="Shield" property="active" equals="true" each="true"/>
  <CheckLog contains="settings saved" exists="false"/>
</Replay>
