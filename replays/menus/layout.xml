<!-- Every menu, in each language and at three sizes. Tags are the same in all languages. -->
<Replay>
  <Param name="play"/>
  <Case name="english-small" locale="en-US" window="640x360"><Param name="play" value="New Game"/></Case>
  <Case name="english-wide" locale="en-US" window="1920x1080"><Param name="play" value="New Game"/></Case>
  <Case name="english-upright" locale="en-US" window="390x844"><Param name="play" value="New Game"/></Case>
  <Case name="dutch-small" locale="nl-NL" window="640x360"><Param name="play" value="Nieuw spel"/></Case>
  <Case name="dutch-wide" locale="nl-NL" window="1920x1080"><Param name="play" value="Nieuw spel"/></Case>
  <Case name="dutch-upright" locale="nl-NL" window="390x844"><Param name="play" value="Nieuw spel"/></Case>

  <Check tag="Title/New Game" text="${play}"/>
  <CheckLayout/>
  <Click tag="Options"/>
  <CheckLayout tag="Options Menu"/>
  <Click tag="Back"/>
  <Click tag="New Game"/>
  <Until resource="Settings" property="players" equals="4">
    <Click tag="Pilots"/>
  </Until>
  <CheckLayout tag="Lobby"/>
  <Click tag="Lobby/Player Three"/>
  <Type text="Wilhelmina"/>
  <CheckLayout tag="Name Entry"/>
  <Click tag="Done"/>
  <Click tag="Start"/>
  <CheckLayout tag="HUD"/>
  <Key key="Esc"/>
  <CheckLayout tag="Pause Menu"/>
  <Click tag="Resume"/>
  <Set resource="Waves" property="all_cleared" value="true"/>
  <CheckLayout tag="Results" within="5s"/>
</Replay>
