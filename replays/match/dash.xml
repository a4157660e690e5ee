<!-- A dash covers about 70 pixels, and has to recharge. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Remember name="start" tag="Players/Player One" component="Transform" property="translation.x"/>
  <Key key="Q"/>
  <Check tag="Players/Player One" property="lasts_for" equals="0" within="250ms"/>
  <Check tag="Players/Player One" component="Transform" property="translation.x" minus="start" min="70" max="80"/>
  <Key key="Q"/>
  <Check tag="Players/Player One" property="lasts_for" equals="0"/>
  <Key key="Q" delay="1s"/>
  <Check tag="Players/Player One" property="lasts_for" above="0"/>
</Replay>
