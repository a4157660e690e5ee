<!-- The focus passes over seats that nobody has taken. -->
<Replay category="keyboard">
  <Key key="Enter"/>
  <Check text="NEW GAME" within="1s"/>
  <EventStrip repeat="5">
    <Key key="Down"/>
  </EventStrip>
  <Check resource="Focus" property="0" equals="EnergyShield"/>
  <Key key="Right"/>
  <Check resource="Settings" property="mutators.energy_shield" equals="true"/>
</Replay>
