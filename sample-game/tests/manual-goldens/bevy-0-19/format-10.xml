<Replay>
<Checksums every="1s">3fcddfea 19f2600b 96dc33c9</Checksums>
<Set state="Screen" value="Match"/>
<Wait duration="2s"/>
<Snapshot name="players" tag="Players" exclude="Transform.scale" precision="2"/>
<CheckHash with="Player" components="Transform, Body" equals="d628892ede4e29db"/>
<Screenshot name="score" region="0, 0, 320, 48"/>
</Replay>