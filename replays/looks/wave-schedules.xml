<!-- The spawn schedule of every wave, for one seed. -->
<Replay seed="7">
  <EventStrip include="../strips/start-waves.xml"/>
  <EventStrip include="../strips/pin-wave.xml"><Param name="number" value="1"/></EventStrip>
  <EventStrip include="../strips/pin-wave.xml"><Param name="number" value="2"/></EventStrip>
  <EventStrip include="../strips/pin-wave.xml"><Param name="number" value="3"/></EventStrip>
  <EventStrip include="../strips/pin-wave.xml"><Param name="number" value="4"/></EventStrip>
  <EventStrip include="../strips/pin-wave.xml"><Param name="number" value="5"/></EventStrip>
  <EventStrip include="../strips/pin-wave.xml"><Param name="number" value="6"/></EventStrip>
  <EventStrip include="../strips/pin-wave.xml"><Param name="number" value="7"/></EventStrip>
  <EventStrip include="../strips/pin-wave.xml"><Param name="number" value="8"/></EventStrip>
</Replay>
