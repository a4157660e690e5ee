<!-- Recorded from the end of another replay, played by a script. The window is resized, and the game killed. -->
<Replay version="1" frames="1023" window="640x360" rules="2" build="0.1.0">
  <EventStrip include="new-name.xml"/>
  <Baseline frame="482" exclude="Art, Caption, Group, Pads, Page, Readout, Saved"/>
  <Move frame="482" x="400" y="204"/>
  <PointerLeave frame="548"/>
  <Move frame="600" x="320" y="86"/>
  <Click frame="603" text="Start"/>
  <Resize frame="720" window="480x270"/>
  <Key frame="784" key="Space" duration="124"/>
  <Key frame="908" key="Up" duration="53"/>
  <Check frame="961" state="Screen" equals="Match" recorded="true"/>
  <Check frame="961" resource="Focus" equals="StartMatch" recorded="true"/>
  <Check frame="961" tag="Players/Player One" component="Score" property="points" equals="50" recorded="true"/>
  <Check frame="961" tag="Players/Player Two" component="Player" property="lives" equals="2" recorded="true"/>
  <Key frame="964" key="W" duration="59"/>
</Replay>
