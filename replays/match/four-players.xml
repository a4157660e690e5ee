<!-- Each of four seats has keys of its own. -->
<Replay>
  <Click text="New Game"/>
  <Click text="Pilots" count="2"/>
  <Click text="Duel"/>
  <EventStrip include="../strips/launch.xml"/>
  <Check with="Player" count="4"/>
  <Parallel>
    <Key key="W" duration="10"/>
    <Key key="Down" duration="10"/>
    <Key key="J" duration="10"/>
    <Key key="Numpad6" duration="10"/>
  </Parallel>
  <Check tag="Players/Player One" property="facing" equals="0, 1"/>
  <Check tag="Players/Player Two" property="facing" equals="0, -1"/>
  <Check tag="Players/Player Three" property="facing" equals="-1, 0"/>
  <Check tag="Players/Player Four" property="facing" equals="1, 0"/>
</Replay>
