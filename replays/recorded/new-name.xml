<!-- Recorded in a real window, played by a script: a pilot gets a new name, and the window is closed. -->
<Replay version="1" frames="482" window="640x360" rules="2" build="0.1.0">
  <Baseline exclude="Art, Caption, Group, Pads, Page, Readout, Saved"/>
  <Click frame="133" text="New Game"/>
  <Click frame="188" text="Player One"/>
  <Key frame="242" key="Backspace" duration="35"/>
  <Key frame="305" key="ShiftLeft" duration="0"/>
  <Key frame="305" key="A" duration="0" logical="A"/>
  <Key frame="305" key="D" duration="0"/>
  <Key frame="307" key="A" duration="0"/>
  <Key frame="365" key="Enter" duration="0"/>
  <Check frame="421" state="Screen" equals="Lobby" recorded="true"/>
  <Check frame="421" resource="Focus" equals="StartMatch" recorded="true"/>
  <Check frame="421" resource="NameDraft" property="name" equals="Ada" recorded="true"/>
  <Check frame="421" resource="Settings" property="names[0]" equals="Ada" recorded="true"/>
  <Click frame="424" text="Duel"/>
  <Check frame="482" resource="Focus" equals="Duel" recorded="true"/>
  <Check frame="482" resource="Settings" property="mutators.duel" equals="true" recorded="true"/>
</Replay>
