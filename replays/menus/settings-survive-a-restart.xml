<!-- What is set in the options is there at the next start, however the game was left. -->
<Replay category="mouse">
  <Click text="Options"/>
  <Click text="Lives"/>
  <Restart/>

  <Check resource="Settings" property="lives" equals="4"/>
  <Click text="Options"/>
  <Click text="Announcer"/>
  <CloseWindow/>
  <CheckExit/>
  <Restart/>

  <Click text="Options"/>
  <Check tag="Announcer" text="Off" within="1s"/>
  <Check tag="Lives" text="&lt; 4 >"/>
</Replay>
