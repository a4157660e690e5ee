<!-- The menus fit a small, tall window on a dense display. -->
<Replay category="mouse" window="400x600" scale="2">
  <Click text="New Game"/>
  <Click text="Rapid fire"/>
  <Check tag="Rapid fire" text="On" within="1s"/>
  <EventStrip include="../strips/launch.xml"/>
  <Key key="Esc"/>
  <Click text="Main Menu"/>
  <Check state="Screen" equals="Title" within="1s"/>
  <Check with="Player" count="0"/>
</Replay>
