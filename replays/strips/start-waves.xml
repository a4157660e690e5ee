<!-- From the title screen into an ordinary match for two. -->
<EventStrip>
  <Click text="New Game"/>
  <EventStrip include="launch.xml"/>
</EventStrip>
