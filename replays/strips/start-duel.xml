<!-- From the title screen into an empty arena, where no wave disturbs a test. -->
<EventStrip>
  <EventStrip include="start-match.xml">
    <Param name="mutator" value="Duel"/>
  </EventStrip>
</EventStrip>
