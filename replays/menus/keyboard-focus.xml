<!-- The focus goes round at both ends of a menu. -->
<Replay category="keyboard">
  <Check resource="Focus" property="0" equals="NewGame"/>
  <Key key="Up"/>
  <Check resource="Focus" property="0" equals="Quit"/>
  <Key key="Down"/>
  <Key key="Down"/>
  <Check resource="Focus" property="0" equals="Options"/>
  <Key key="Down"/>
  <Key key="Enter"/>
  <CheckExit/>
</Replay>
