<Replay version="1">
  <Network between="host, guest" latency="6" jitter="2" loss="0.1" duplicate="0" reorder="1"/>
  <Parallel>
    <On peer="host">
      <Baseline name="host"/>
      <Kill/>
      <Restart/>
    </On>
    <On delay="2" peer="guest"/>
  </Parallel>
  <CheckSame/>
  <CheckSame peers="guest, host" resource="Board" property="cells" tolerance="0.5" within="1s" duration="3"/>
  <CheckSame state="Screen" message="they see the same"/>
  <CheckSame tag="Ball" role="Image" with="Sprite" index="0" component="Transform"/>
  <CheckSame text="Score" components="Transform" exclude="Transform.scale"/>
  <CheckSame text-matches="^Score"/>
</Replay>
