<Replay>
  <Option name="integrations" value="macros"/>
  <!-- Loading is no playing. -->
  <Key key="L"/>
  <CheckSound delay="5" path="knock.wav" exists="false"/>
  <Key key="K"/>
  <CheckSound path="knock.wav" within="2"/>
  <Key delay="5" key="N"/>
  <CheckSound path="knock.wav" within="2"/>
  <Key delay="5" key="K"/>
  <CheckSound delay="5" path="knock.wav" count="3"/>
  <CheckSound path="ring.wav" exists="false"/>
</Replay>
