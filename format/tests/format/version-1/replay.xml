<Replay version="1" seed="18446744073709551615" fps="50" frames="900" window="800x600" scale="1.5" rules="3" timeout="90.5s" category="menus, slow" ignore="not yet" known-failure="the door sticks" build="0.3.1">
  <Option name="controls" value="southpaw"/>
  <Checksums every="1s">0a1b 2c3d ff00</Checksums>
  <Checksums every="7" bytes="1"/>
  <Watch name="height" tag="Hero" text="Ann" with="Body" index="0" component="Transform" property="translation.y"/>
  <Watch resource="Score"/>
  <Watch state="Screen"/>
  <EventStrip include="strip.xml" repeat="2">
    <Param name="who" value="Ann &amp; &quot;Bo&quot; $${x}"/>
  </EventStrip>
  <EventStrip frame="20">
    <Wait delay="3" duration="5"/>
  </EventStrip>
  <Parallel>
    <Key key="ControlLeft+S"/>
    <Key key="Y" duration="40" logical="z" text="" released-as="Z" repeats="30 32 34"/>
  </Parallel>
  <Key key="Right">
    <Check tag="Hero" property="translation.x" above="100" below="1e3" within="2s"/>
  </Key>
  <Type text="é&#10;&lt;日本&gt;"/>
  <Move x="0.1" y="-0" duration="10"/>
  <Move tag="Menu/Item *" text="On" with="Button" index="1" at="0.75, 0.5" within="1s"/>
  <Mouse button="Right" x="1" y="2" duration="0"/>
  <Click x="640" y="360" button="7" count="2"/>
  <Click tag="On\/Off" text="New Game" with="Button, Pair&lt;u8, u8&gt;" index="2" at="0, 1" within="3"/>
  <Scroll dx="1" dy="-2.5" unit="pixels" duration="3"/>
  <Look dx="3" dy="4" duration="2"/>
  <Touch id="1" x="10" y="20" to-x="30" to-y="40" cancelled="true" duration="6"/>
  <PadButton pad="1" button="RightTrigger2" value="0.5" duration="4"/>
  <PadAxis pad="1" axis="LeftStickX" value="-1" duration="8"/>
  <MovePath frame="100">0:640,360 642,361.5 9:700,400</MovePath>
  <LookPath frame="90">0:0.3,-1 3.1415927,0</LookPath>
  <ScrollPath frame="100" unit="pixels">2:0,1.1</ScrollPath>
  <TouchPath frame="100" id="1">0:80,300 84,296</TouchPath>
  <PadAxisPath frame="100" pad="2" axis="RightStickY">0:0.015625 -0.5 30:0</PadAxisPath>
  <PadButtonPath frame="100" pad="2" button="LeftTrigger2">0:0.25 1 30:0</PadButtonPath>
  <PointerLeave/>
  <Focus focused="false"/>
  <Resize window="1024x768" scale="2"/>
  <PadConnection pad="3" connected="true"/>
  <Deltas>16666667 16666667 16666667 0 250000000</Deltas>
  <Delta seconds="0.000000001" duration="2"/>
  <Seed value="9" stream="waves"/>
  <Set tag="Hero" text="Ann" with="Body" index="0" component="Health" property="0" value="3"/>
  <Set resource="Score" value=" 7 "/>
  <Set state="Screen" value="Paused"/>
  <Send type="Spawn">(kind: Drone, name: "a &lt; b")</Send>
  <Send type="Quit"/>
  <Remember name="before" resource="Score" property="total"/>
  <Remember name="x" tag="Hero" text="Ann" with="Body" index="0" component="Transform" property="translation.x"/>
  <Remember name="level" state="Level"/>
  <Check text="Paused"/>
  <Check resource="Score" property="total" minus="before" equals="10" not="11" min="0" max="20" tolerance="0.5" duration="1s" message="a hit scores"/>
  <Check with="Drone" component="Name" contains="one" matches="^D" each="true" duration="rest"/>
  <Check with="Drone" count="3" count-min="1" count-max="5" visible="true"/>
  <Check tag="Hero" index="0" component="Shield" exists="false"/>
  <Check state="Screen" equals="Title"/>
  <CheckLog contains="Fight" level="info" within="1s" message="announced"/>
  <CheckLog matches="panic.*" exists="false"/>
  <Snapshot name="start" tag="Hero" text="Ann" with="Body" index="0" components="Transform, Health" exclude="Transform.scale" precision="2"/>
  <Snapshot name="order" kind="layers"/>
  <CheckHash tag="Hero" text="Ann" with="Body" index="0" components="Health" exclude="Health.timer" precision="3" equals="00c0ffee00c0ffee"/>
  <CheckHash/>
  <Screenshot name="start" region="0, 0, 320, 180" tolerance="4" outliers="12"/>
  <Screenshot name="hero" tag="Hero" text="Ann" with="Body" index="0" compare="histogram" distance="0.05"/>
  <CheckExit code="-3" within="2s" message="quits"/>
</Replay>
