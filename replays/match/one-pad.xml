<!-- A single pad goes to the second player. Its right stick aims and fires. -->
<Replay category="pad">
  <EventStrip include="../strips/start-duel.xml"/>
  <PadAxis axis="LeftStickX" value="-0.5" duration="1s"/>
  <Check tag="Players/Player Two" component="Body" property="velocity.x" min="-70" max="-55"/>
  <Check tag="Players/Player One" component="Body" property="velocity.x" equals="0"/>
  <PadAxis axis="RightStickY" value="1" duration="5"/>
  <Check tag="Players/Player Two" property="facing" equals="0, 1"/>
  <Check with="Laser" property="velocity" equals="0, 420"/>
</Replay>
