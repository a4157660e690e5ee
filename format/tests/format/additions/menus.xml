<Replay version="1">
  <Click role="CheckBox" text="Music"/>
  <Check tag="Score" text-matches="^\d+$" enabled="true" in-view="true"/>
  <Touch id="1" tag="Card" at="0.25, 0.5" within="2s" to-x="10" to-y="20" duration="5"/>
  <Compose text="日本語" within="1s"/>
  <CheckMessage type="Damage" property="amount" equals="5" tolerance="0.5" within="5"/>
  <CheckMessage type="Damage" exists="false" message="nobody is hurt"/>
  <CheckSound path="hit.ogg" count="2"/>
  <Call name="give-sword" within="3">(damage: 5)</Call>
  <CloseWindow/>
  <CheckExit/>
  <Restart/>
  <Call name="is-loaded"/>
</Replay>
