<Replay version="1" fps="20" frames="67" window="320x240">
  <Checksums every="1s">8373b5cb 5ee80af4 4120d8a1 10d60f5d</Checksums>
  <Move frame="1" x="1119" y="652"/>
  <Move frame="22" x="160" y="120"/>
  <Key frame="22" key="D" duration="21"/>
  <Key frame="43" key="Space" duration="0"/>
  <Mouse frame="43" duration="0"/>
  <Check frame="63" resource="Bumps" equals="13"/>
  <Check frame="63" tag="Ball" component="BodyIslandNode" property="is_visited" equals="true"/>
  <Check frame="63" tag="Ball" component="BodyIslandNode" property="island_id" equals="0"/>
  <Check frame="63" tag="Ball" component="SolverBodyInertia" property="dominance" equals="0"/>
  <Check frame="67" tag="Ball" component="BodyIslandNode" property="island_id" equals="2"/>
  <Check frame="67" tag="Ball" component="BodyIslandNode" property="next" equals="None"/>
  <Check frame="67" tag="Ball" component="BodyIslandNode" property="prev" equals="None"/>
  <Check frame="67" tag="Ball" component="AngularVelocity" equals="0.026166072"/>
</Replay>
