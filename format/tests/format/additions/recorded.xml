<Replay version="1" frames="9">
  <Baseline looks="false" sounds="false"/>
  <Check resource="Score" equals="3" recorded="true"/>
</Replay>
