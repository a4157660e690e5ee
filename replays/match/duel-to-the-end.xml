<!-- Three hits win a duel. A rematch starts from nothing, and the best score stays. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Check tag="HUD/Progress" text="DUEL"/>
  <EventStrip include="../strips/zap-player-two.xml" repeat="3"/>
  <CheckLog contains="Gold is out" within="2s"/>
  <CheckLog contains="Duel over" within="2s"/>
  <Check text="Cyan wins" within="3s"/>
  <Check tag="Results/Standing" index="0" text="150"/>

  <Click text="Rematch"/>
  <Check tag="Players/Player Two" property="lives" equals="3" within="1s"/>
  <Check tag="Players/Player One" property="points" equals="0"/>
  <Key key="Esc"/>
  <Click text="Main Menu"/>
  <Check text="Best score: 150" within="1s"/>
</Replay>
