<Replay>
  <Check role="Button" text="Ring" enabled="false"/>
  <Check with="Button" count="1"/>
  <Check with="Button" component="Button" exists="true"/>
  <Parallel>
    <Click text="Ring"/>
    <Click delay="10" role="CheckBox" text="Sound"/>
  </Parallel>
  <Check resource="Chimes" equals="1"/>
  <CheckMessage type="Pointer&lt;Click>" count-min="2"/>
  <CheckMessage type="PointerClick" count-min="2"/>
  <CheckSound path="ring.wav" within="5"/>
  <CheckSound delay="30" count="1"/>

  <Click role="Slider" at="0.75, 0.5"/>
  <Check role="Slider" component="SliderValue" equals="75" tolerance="1"/>

  <Click role="TextInput"/>
  <Type text="Ada"/>
  <Compose text="さん"/>
  <Check role="TextInput" text="Adaさん" within="2"/>
</Replay>
