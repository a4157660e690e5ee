<!-- A pause freezes a laser in flight, and it lands afterwards. -->
<Replay category="keyboard">
  <Set state="Screen" value="Match"/>
  <Check with="Player" count="2" within="1s"/>
  <Key key="Space"/>
  <Key key="Esc"/>
  <Check text="PAUSED" within="1s"/>
  <Remember name="paused-at" with="Laser" property="translation.x"/>
  <Check with="Laser" property="translation.x" minus="paused-at" equals="0" duration="1s"/>
  <Key key="Esc"/>
  <Check state="MatchState" equals="Running" within="1s"/>
  <Check text="PAUSED" exists="false"/>
  <Check tag="Players/Player Two" property="is_alive" equals="false" within="1s"/>
</Replay>
