<Replay version="1">
  <PadButton button="255"/>
  <PadButton pad="1" button="256" value="0.5" duration="2"/>
  <PadAxis axis="4294967295" value="-1"/>
  <PadButtonPath button="66256">0:0.5 0</PadButtonPath>
  <PadAxisPath axis="196648">0:-0.25</PadAxisPath>
</Replay>
