<!-- From the title into a match and out again, by pad alone. -->
<Replay category="pad">
  <PadButton button="South"/>
  <Check text="NEW GAME" within="1s"/>
  <PadButton button="East"/>
  <Check text="ARENA" within="1s"/>
  <PadButton button="South"/>
  <Check text="NEW GAME" within="1s"/>
  <PadButton button="South"/>
  <Check state="Screen" equals="Match" within="1s"/>
  <!-- In a match, the button that goes back in the menus is the dash. -->
  <PadButton button="East"/>
  <Check state="MatchState" equals="Running" duration="250ms"/>
  <PadButton button="Start"/>
  <Check text="PAUSED" within="1s"/>
  <PadButton button="DPadUp"/>
  <PadButton button="South"/>
  <Check text="ARENA" within="1s"/>
</Replay>
