<!-- A ship keeps its heading while it fires. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Key key="Space">
    <Key key="S" duration="250ms"/>
    <Check tag="Players/Player One" property="facing" equals="1, 0"/>
    <Check tag="Players/Player One" component="Transform" property="translation.y" below="-20"/>
  </Key>
  <Key key="S"/>
  <Check tag="Players/Player One" property="facing" equals="0, -1"/>
</Replay>
