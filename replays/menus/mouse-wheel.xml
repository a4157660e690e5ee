<!-- The wheel turns the number under the pointer, and stops at its ends. -->
<Replay category="mouse">
  <Click text="Options"/>
  <Check text="Lives" within="1s"/>
  <Move text="Lives"/>
  <Scroll dy="2"/>
  <Check tag="Lives" text="&lt; 5 &gt;" within="1s"/>
  <Scroll dy="1" duration="250ms"/>
  <Check resource="Settings" property="lives" equals="9"/>
  <Scroll dy="-1" duration="250ms"/>
  <Check resource="Settings" property="lives" equals="1"/>
  <Move text="Screen shake"/>
  <Scroll dy="-1"/>
  <Check text="40%" within="1s"/>
</Replay>
