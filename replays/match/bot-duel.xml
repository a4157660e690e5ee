<!-- A bot shoots a pilot who sits still. -->
<Replay>
  <Click text="New Game"/>
  <Click text="Bots"/>
  <Click text="Duel"/>
  <EventStrip include="../strips/launch.xml"/>
  <Check with="Bot" count="1"/>
  <Check tag="Players/Player One" property="is_alive" equals="false" within="10s"/>
</Replay>
