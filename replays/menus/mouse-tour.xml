<!-- Every page that the title screen leads to, and back. -->
<Replay category="mouse">
  <Check text="ARENA" within="1s"/>
  <Click text="Options"/>
  <Check text="OPTIONS" within="1s"/>
  <Check text="ARENA" exists="false"/>
  <Click text="Back"/>
  <Click text="New Game"/>
  <Check state="Screen" equals="Lobby" within="1s"/>
  <Click text="Back"/>
  <Check state="Screen" equals="Title" within="1s"/>
</Replay>
