<!-- A pick-up is put beside a pillar rather than in it, blinks, and is gone after 8 seconds. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Send type="DropPickup">(kind: Life, position: (120.0, 65.0))</Send>
  <Check with="Pickup" property="translation.x" equals="142" within="1"/>
  <Check with="Pickup" visible="true" duration="5.9s"/>
  <Check with="Pickup" visible="false" within="500ms"/>
  <Check with="Pickup" count="0" within="2.1s"/>
</Replay>
