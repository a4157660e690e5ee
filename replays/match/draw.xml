<!-- Two last lives lost in the same frame are a draw. -->
<Replay>
  <Set resource="Settings" property="lives" value="1"/>
  <EventStrip include="../strips/start-duel.xml"/>
  <Parallel>
    <Key key="Space"/>
    <Key key="Period"/>
  </Parallel>
  <Check text="A draw" within="4s"/>
  <Check resource="Standings" property="winner" equals="None"/>
</Replay>
