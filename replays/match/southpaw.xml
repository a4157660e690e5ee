<!-- The southpaw option swaps the two sides of the keyboard. -->
<Replay>
  <Option name="controls" value="southpaw"/>
  <EventStrip include="../strips/start-duel.xml"/>
  <Key key="Up" duration="250ms"/>
  <Key key="S" duration="250ms"/>
  <Check tag="Players/Player One" component="Transform" property="translation.y" above="20"/>
  <Check tag="Players/Player Two" component="Transform" property="translation.y" below="-20"/>
</Replay>
