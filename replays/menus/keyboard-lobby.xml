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

  <!-- A third pilot takes a seat, and the focus now stops there. -->
  <EventStrip repeat="4">
    <Key key="Up"/>
  </EventStrip>
  <Key key="Right"/>
  <Key key="Down"/>
  <Key key="Right"/>
  <EventStrip repeat="3">
    <Key key="Down"/>
  </EventStrip>
  <Check resource="Focus" property="0" equals="Pilot"/>
  <Check resource="Focus" property="0.0" equals="2"/>
  <Check text="Lime (bot)"/>
</Replay>
