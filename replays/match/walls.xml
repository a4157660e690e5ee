<!-- Walls hold ships in, and swallow lasers. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Check tag="Players/Player One" component="Transform" property="translation.x" min="-303" duration="rest"/>
  <Key key="A" duration="1.5s"/>
  <Check tag="Players/Player One" component="Transform" property="translation.x" equals="-303"/>
  <Key key="W" duration="1.5s"/>
  <Check tag="Players/Player One" component="Transform" property="translation.y" equals="151"/>
  <Key key="Space"/>
  <Check with="Laser" count="0" within="2"/>
  <Check tag="Effects/Spark" count="3"/>
  <Check tag="Effects/Spark" count="0" within="1s"/>
</Replay>
