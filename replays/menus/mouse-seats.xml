<!-- Seats appear with the number of pilots, and one of them is always a human's. -->
<Replay category="mouse">
  <Click text="New Game"/>
  <Check text="Player Three" visible="false" within="1s"/>
  <Click text="Pilots"/>
  <Click text="Pilots"/>
  <Check text="Player Four" visible="true" within="1s"/>
  <Click text="Bots" count="3"/>
  <Check text="Gold (bot)" within="1s"/>
  <Check resource="Settings" property="bots" equals="3"/>
  <Click text="Pilots"/>
  <Check resource="Settings" property="players" equals="2" within="1s"/>
  <Check resource="Settings" property="bots" equals="1"/>
  <Click text="Bots"/>
  <Check text="Gold" within="1s"/>
</Replay>
