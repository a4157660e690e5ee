<Replay>
<Baseline/>
<Set state="Screen" value="Match"/>
<Key key="D" duration="1s"/>
</Replay>