<Replay>
<Screenshot name="title"/>
<Screenshot name="score" region="0, 0, 320, 48"/>
</Replay>