<!-- A stick that is held moves the focus once, and a slight tilt not at all. -->
<Replay category="pad">
  <PadAxis axis="LeftStickY" value="-0.3" duration="250ms"/>
  <Check resource="Focus" property="0" equals="NewGame"/>
  <PadAxis axis="LeftStickY" value="-1" duration="250ms"/>
  <Check resource="Focus" property="0" equals="Options"/>
  <PadButton button="South"/>
  <Check text="OPTIONS" within="1s"/>
  <PadAxis axis="LeftStickX" value="1" duration="250ms"/>
  <Check resource="Settings" property="lives" equals="4"/>
</Replay>
