<!-- The shield stops the first shot, and not the second. -->
<Replay seed="7">
  <EventStrip include="../strips/start-match.xml">
    <Param name="mutator" value="Energy shield"/>
  </EventStrip>
  <Check tag="Players/Player Two" component="Shield" property="active" equals="true"/>
  <Check tag="Players/Player Two/Shield Ring" visible="true"/>

  <Key key="Space"/>
  <Check tag="Players/Player Two" component="Shield" property="active" equals="false" within="2s"/>
  <Check tag="Players/Player Two/Shield Ring" visible="false"/>
  <Check tag="Players/Player Two" property="is_alive" equals="true" duration="500ms"/>

  <Key key="Space"/>
  <Check tag="Players/Player Two" property="is_alive" equals="false" within="2s"/>
</Replay>
