<!-- A hit costs a life. The ship comes back at home, and is safe for two seconds. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Set tag="Players/Player Two" component="Transform" property="translation.x" value="100"/>
  <EventStrip include="../strips/zap-player-two.xml"/>
  <Check tag="Players/Player Two" visible="false"/>
  <Check tag="HUD/Player Two/Lives" text="2"/>
  <Check tag="HUD/Player One/Points" text="50"/>
  <CheckLog contains="Cyan zapped Gold" within="1s"/>

  <Key key="Period">
    <Check with="Laser" count="0" duration="500ms"/>
  </Key>
  <Check tag="Players/Player Two" property="is_alive" equals="true" within="1.5s"/>
  <Check tag="Players/Player Two" component="Transform" property="translation.x" equals="200"/>
  <Key key="Space"/>
  <Check tag="Players/Player Two" property="is_alive" equals="true" duration="2s"/>
</Replay>
