<Replay>
  <Check state="Screen" equals="Loading"/>
  <Check state="Screen" equals="Playing" within="10"/>
  <Key key="Space"/>
  <Check tag="Ring" with="AudioSink" duration="10"/>
  <Check tag="Ring" exists="false" within="10"/>
</Replay>
