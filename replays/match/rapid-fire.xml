<!-- With the mutator, half a second of fire is five lasers. -->
<Replay>
  <EventStrip include="../strips/start-match.xml">
    <Param name="mutator" value="Rapid fire"/>
  </EventStrip>
  <Key key="Space" duration="500ms"/>
  <Check with="Laser" count="5"/>
</Replay>
