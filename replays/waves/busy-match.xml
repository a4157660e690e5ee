<!-- Four pilots through the first wave and into the second, pinned once a second. -->
<Replay seed="11">
  <Checksums every="60">
    3fcddfea a0395e61 54121b10 cb829680 d5fc58d5 0f87c8d2 46322edb d7d2d357 f813421d 1c23a5b4
    ab6f806e aac9ad9c 9198dcc6 5cca6bf5 eec3be28 91f8a83b 15f1000f af560d79 4a479759 403f8f0e
  </Checksums>
  <EventStrip include="../strips/start-with-bots.xml"/>
  <Watch resource="Waves" property="squads_sent"/>
  <Key key="Space">
    <EventStrip repeat="4">
      <Key key="W" duration="1s"/>
      <Key key="Q"/>
      <Key key="S" duration="1.5s"/>
    </EventStrip>
  </Key>
  <CheckLog contains="Wave cleared" within="20s"/>
  <Check tag="HUD/Progress" text="WAVE 2/8" within="4s"/>
  <Check tag="Drones/Darter" count="2" within="1s"/>
</Replay>
