<Replay>
  <Key key="Space"/>
  <Check delay="15" tag="Door" property="translation.x" equals="50" tolerance="4"/>
  <Check delay="16" tag="Door" property="translation.x" equals="100"/>
</Replay>
