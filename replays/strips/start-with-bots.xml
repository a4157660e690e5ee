<!-- From the title screen into a match of Player One and three bots. -->
<EventStrip>
  <Click text="New Game"/>
  <Click text="Pilots" count="2"/>
  <Click text="Bots" count="3"/>
  <EventStrip include="launch.xml"/>
</EventStrip>
