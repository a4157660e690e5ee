<!-- A duel goes to the last pilot flying, whatever the points. -->
<Replay>
  <Set resource="Settings" property="lives" value="1"/>
  <EventStrip include="../strips/start-duel.xml"/>
  <Set tag="Players/Player One" property="points" value="900"/>
  <Key key="Period"/>
  <Check text="Gold wins" within="4s"/>
</Replay>
