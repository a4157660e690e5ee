<!-- The slider follows a drag, also past its end, and stays where it is let go. -->
<Replay category="mouse">
  <Click text="Options"/>
  <Check text="50%" within="1s"/>
  <Move tag="Slider"/>
  <Mouse>
    <Move tag="Slider" at="0.8, 0.5" duration="250ms"/>
    <Check text="80%" within="1s"/>
    <Move text="Screen shake" duration="250ms"/>
    <Check text="0%" within="1s"/>
    <Move tag="Slider" at="0.25, 0.5" duration="250ms"/>
  </Mouse>
  <Move tag="Slider" at="0.9, 0.5" duration="250ms"/>
  <Check resource="Settings" property="shake_percent" equals="25"/>
</Replay>
