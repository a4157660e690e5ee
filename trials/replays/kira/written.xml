<Replay>
  <CheckSound frame="1" exists="false"/>
  <Key key="Space"/>
  <Check resource="Rings" equals="1"/>
  <CheckSound path="ring.wav"/>
  <CheckSound delay="20" count="1"/>
</Replay>
