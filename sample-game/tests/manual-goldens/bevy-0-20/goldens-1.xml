<Replay>
  <Set state="Screen" value="Match"/>
  <Wait duration="12"/>
  <Snapshot name="players" tag="Players"/>
</Replay>
