<EventStrip version="1">
  <Param name="who"/>
  <Param name="pause" default="0.1s"/>
  <Click text="${who}"/>
  <Wait duration="${pause}"/>
</EventStrip>
