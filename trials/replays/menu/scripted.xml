<Replay version="1" fps="20" frames="62" window="320x240" date="2027-01-01T09:35:56Z">
  <Baseline/>
  <Key frame="22" key="D" duration="19"/>
  <Key frame="41" key="Space" duration="0"/>
  <Click frame="39" text="Play"/>
  <Check frame="60" resource="Chosen" property="[0]" equals="Play" recorded="true"/>
</Replay>
