<!-- The rest of the burst that breaks a shield passes through the ship. The next life has a new shield. -->
<Replay seed="7">
  <EventStrip include="../strips/start-match.xml">
    <Param name="mutator" value="Energy shield"/>
  </EventStrip>
  <Key key="Space" duration="30"/>
  <Check tag="Players/Player Two" component="Shield" property="active" equals="false" within="2s"/>
  <Check tag="Players/Player Two" property="is_alive" equals="true" duration="1s"/>

  <Key key="Space">
    <Check tag="Players/Player Two" property="is_alive" equals="false" within="3s"/>
  </Key>
  <Check tag="Players/Player Two" property="is_alive" equals="true" within="2s"/>
  <Check tag="Players/Player Two" component="Shield" property="active" equals="true"/>
</Replay>
