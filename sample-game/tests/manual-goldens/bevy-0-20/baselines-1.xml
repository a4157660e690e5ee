<Replay>
<Baseline exclude="Art, Caption, Group, Pads, Page, Readout, Saved"/>
<Set state="Screen" value="Match"/>
<Key key="D" duration="1s"/>
</Replay>