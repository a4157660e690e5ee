<!-- A dashing ship passes through a laser. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Key key="Space"/>
  <Check with="Laser" property="translation.x" above="140" within="1s"/>
  <Key key="Comma"/>
  <Check with="Laser" property="translation.x" above="250" within="1s"/>
  <Check tag="Players/Player Two" property="is_alive" equals="true"/>
</Replay>
