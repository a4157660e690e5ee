<!-- A pillar is cover from lasers, and stops a ship. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Set tag="Players/Player One" component="Transform" property="translation.y" value="65"/>
  <Set tag="Players/Player Two" component="Transform" property="translation.y" value="65"/>
  <Key key="Space" duration="500ms"/>
  <Check tag="Players/Player Two" property="is_alive" equals="true" duration="1s"/>
  <Key key="D" duration="1s"/>
  <Check tag="Players/Player One" component="Transform" property="translation.x" equals="-140" tolerance="0.01"/>
</Replay>
