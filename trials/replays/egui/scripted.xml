<Replay version="1" fps="20" frames="70" window="320x240">
  <Baseline/>
  <Key frame="21" key="D" duration="19"/>
  <Key frame="40" key="Space" duration="0"/>
  <Click frame="40" text="Buy an arrow"/>
  <Check frame="65" resource="Shop" property="arrows" equals="1"/>
</Replay>
