<Replay>
  <Click text="Settings"/>
  <Click text="Music"/>
  <Check resource="Shop" property="has_music" equals="true"/>
  <Check role="CheckBox" text="Music" property="checked" equals="true" within="1"/>
  <Click role="Slider" text="Volume" at="1, 0.5"/>
  <Check role="Slider" property="number" equals="10"/>
  <Click text="Tune 1"/>
  <Check resource="Shop" property="picked" equals="1"/>
  <Check text="Tune 19" in-view="false"/>
  <Click text="Tune 19"/>
  <Check resource="Shop" property="picked" equals="19"/>
  <Click text="Tune 0"/>
  <Check resource="Shop" property="picked" equals="0"/>

  <!-- The window lies over the middle of this button. -->
  <Click text="Buy an arrow"/>
  <Check resource="Shop" property="arrows" equals="1"/>
</Replay>
