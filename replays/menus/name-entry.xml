<!-- A typed name reaches the lobby and the HUD. -->
<Replay category="mouse, keyboard">
  <Click text="New Game"/>
  <Click text="Player Two"/>
  <Check text="Who is Player Two?" within="1s"/>
  <Type text="Ada Lx"/>
  <Key key="Backspace"/>
  <Check text="Ada L_" within="1s"/>
  <Click text="Done"/>
  <Check tag="Lobby/Player Two" text="Ada L" within="1s"/>
  <EventStrip include="../strips/launch.xml"/>
  <Check tag="HUD/Player Two" text="Ada L" within="1s"/>
</Replay>
