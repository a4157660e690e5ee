<!-- From the title screen into a match for two, with one mutator. -->
<EventStrip>
  <Param name="mutator"/>
  <Click text="New Game"/>
  <Click text="${mutator}"/>
  <EventStrip include="launch.xml"/>
</EventStrip>
