<Replay>
  <Baseline/>
  <Key key="Space"/>
  <Check frame="11" resource="Kingdom" property="has_map" equals="false"/>
  <Check frame="12" resource="Kingdom" property="has_map" equals="true"/>
  <Key frame="20" key="Space"/>
  <Key frame="40" key="Space"/>
  <Check frame="65" resource="Kingdom" property="shots" equals="2"/>
  <Check resource="Kingdom" property="saves" equals="1"/>
  <Check resource="Kingdom" property="towns" count="12"/>
</Replay>
