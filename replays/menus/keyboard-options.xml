<!-- Left and right change an option, Enter flips a switch, and Escape goes back. -->
<Replay category="keyboard">
  <Key key="Down"/>
  <Key key="Enter"/>
  <Check text="OPTIONS" within="1s"/>
  <Key key="Left"/>
  <Check resource="Settings" property="lives" equals="2"/>
  <Key key="Down"/>
  <Key key="Right"/>
  <Check text="60%"/>
  <Key key="Down"/>
  <Key key="Left"/>
  <Key key="Left"/>
  <Check tag="Sparks" text="Off"/>
  <Key key="Enter"/>
  <Check tag="Sparks" text="On"/>
  <Key key="Esc"/>
  <Check text="ARENA" within="1s"/>
</Replay>
