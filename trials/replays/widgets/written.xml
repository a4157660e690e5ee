<Replay>
  <Check role="Button" text="Ring" enabled="false"/>
  <Parallel>
    <Click text="Ring"/>
    <Click delay="10" role="CheckBox" text="Sound"/>
  </Parallel>
  <Check resource="Chimes" equals="1"/>
  <CheckSound path="ring.wav" within="5"/>
  <CheckSound delay="30" count="1"/>

  <Click role="Slider" at="0.75, 0.5"/>
  <Check role="Slider" component="SliderValue" equals="75" tolerance="1"/>

  <Click role="TextInput"/>
  <Type text="Ada"/>
  <Compose text="さん"/>
  <Check role="TextInput" text="Adaさん" within="2"/>
</Replay>
