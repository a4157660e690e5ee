<!-- With two pads, the first is the first player's. -->
<Replay category="pad">
  <EventStrip include="../strips/start-duel.xml"/>
  <Parallel>
    <PadButton pad="0" button="South"/>
    <PadButton pad="1" button="DPadUp" duration="500ms"/>
  </Parallel>
  <Check with="Laser" property="velocity" equals="420, 0"/>
  <Check tag="Players/Player Two" component="Transform" property="translation.y" above="40"/>
</Replay>
