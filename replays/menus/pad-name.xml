<!-- A name is spelt with the d-pad. -->
<Replay category="pad">
  <PadButton button="South"/>
  <Check text="NEW GAME" within="1s"/>
  <EventStrip repeat="3">
    <PadButton button="DPadDown"/>
  </EventStrip>
  <PadButton button="South"/>
  <Check text="Who is Player One?" within="1s"/>
  <PadButton button="DPadRight"/>
  <PadButton button="DPadDown"/>
  <PadButton button="DPadRight"/>
  <PadButton button="DPadUp"/>
  <PadButton button="DPadRight"/>
  <Check text="BZA_"/>
  <PadButton button="DPadLeft"/>
  <PadButton button="South"/>
  <Check tag="Lobby/Player One" text="BZ" within="1s"/>
</Replay>
