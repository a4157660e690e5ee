<Replay version="1" fps="20" frames="63" window="320x240" date="2027-01-01T10:04:09Z">
  <Baseline/>
  <Key frame="25" key="D" duration="16"/>
  <Key frame="41" key="Space" duration="0"/>
  <Click frame="40" text="Play"/>
  <Check frame="61" resource="Chosen" property="[0]" equals="Play" recorded="true"/>
</Replay>
