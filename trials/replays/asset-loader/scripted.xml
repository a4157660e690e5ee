<Replay version="1" fps="20" frames="62" window="320x240">
  <Baseline/>
  <MovePath frame="1">0:1119,652 20:160,120</MovePath>
  <Key frame="21" key="D" duration="19"/>
  <Key frame="40" key="Space" duration="0"/>
  <Mouse frame="40" duration="0"/>
  <Check frame="61" state="Screen" equals="Playing"/>
</Replay>
