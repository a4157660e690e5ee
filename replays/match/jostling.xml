<!-- A ship that flies into another pushes it along. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Key key="D">
    <Check tag="Players/Player Two" component="Transform" property="translation.x" above="230" within="4s"/>
    <Remember name="pushed" tag="Players/Player Two" component="Transform" property="translation.x"/>
    <Check tag="Players/Player One" component="Transform" property="translation.x" minus="pushed" equals="-14" tolerance="0.1"/>
  </Key>
</Replay>
