<Replay>
  <Option name="icon" value="yes"/>
  <CheckSound path="ring.wav" exists="false"/>
  <Click frame="5" role="Button" text="Bell"/>
  <Check resource="Chimes" equals="1"/>
</Replay>
