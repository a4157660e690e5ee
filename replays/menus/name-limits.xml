<!-- A name holds ten characters that the font can draw. A cancelled or blank one changes nothing. -->
<Replay category="mouse, keyboard">
  <Click text="New Game"/>
  <Click text="Player One"/>
  <Check state="Screen" equals="NameEntry" within="1s"/>
  <Type text="Zoë 月the Unbeatable"/>
  <Check resource="NameDraft" property="name" equals="Zo the Unb"/>
  <Click text="Cancel"/>
  <Click text="Cyan"/>
  <Check state="Screen" equals="NameEntry" within="1s"/>
  <Type text="  "/>
  <Key key="Enter"/>
  <Check state="Screen" equals="Lobby" within="1s"/>
  <Check resource="Settings" property="names[0]" equals="Cyan"/>
</Replay>
