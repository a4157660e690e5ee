<!-- A ship flies at 130 pixels a second, no faster on a diagonal, and comes to rest. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Key key="D" duration="1s"/>
  <Check tag="Players/Player One" component="Body" property="velocity" equals="130, 0" tolerance="0.1"/>
  <Parallel>
    <Key key="W" duration="500ms"/>
    <Key key="D" duration="500ms"/>
  </Parallel>
  <Check tag="Players/Player One" component="Body" property="velocity" equals="91.9, 91.9" tolerance="0.1"/>
  <Check tag="Players/Player One" property="facing" equals="0.707, 0.707" tolerance="0.001"/>
  <Check tag="Players/Player One" component="Body" property="velocity" equals="0, 0" tolerance="0.1" within="1s"/>
  <Check tag="Players/Player Two" component="Transform" property="translation.x" equals="200"/>
</Replay>
