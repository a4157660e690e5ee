<!-- A settings file that was cut short gives a warning and the defaults. -->
<Replay>
  <CheckLog contains="cannot read the settings" level="warn" within="1s"/>
  <Check resource="Settings" property="lives" equals="3"/>
  <EventStrip include="../strips/start-waves.xml"/>
</Replay>
