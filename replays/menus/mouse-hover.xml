<!-- The focus and its hint follow the pointer. -->
<Replay category="mouse">
  <Click text="New Game"/>
  <Check text="Ricochet" within="1s"/>
  <Move text="Ricochet"/>
  <Check resource="Focus" property="0" equals="Ricochet" within="1s"/>
  <Check tag="Hint" component="Text" property="0" contains="bounce"/>
  <Move text="Player Two"/>
  <Check tag="Hint" component="Text" property="0" matches="^Arrows to fly" within="1s"/>
</Replay>
