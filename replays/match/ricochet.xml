<!-- A laser that has bounced hits its owner, and one that misses ends at the third wall. -->
<Replay>
  <Click text="New Game"/>
  <Click text="Duel"/>
  <Click text="Ricochet"/>
  <EventStrip include="../strips/launch.xml"/>
  <Key key="A"/>
  <Key key="Space"/>
  <Check tag="Players/Player One" property="is_alive" equals="false" within="1s"/>
  <CheckLog contains="Own goal, Cyan" within="1s"/>
  <Check tag="Players/Player One" property="points" equals="0"/>

  <Key key="Up"/>
  <Key key="Period"/>
  <Key key="Right" duration="500ms"/>
  <Check with="Laser" property="bounces" equals="2" within="2s"/>
  <Check with="Laser" count="0" within="1s"/>
</Replay>
