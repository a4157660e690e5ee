<!-- Player One shoots Player Two, where both started. -->
<EventStrip>
  <Check tag="Players/Player Two" property="is_alive" equals="true" within="2s"/>
  <Check tag="Players/Player Two" property="protected_for" equals="0" within="3s"/>
  <Key key="Space"/>
  <Check tag="Players/Player Two" property="is_alive" equals="false" within="1s"/>
</EventStrip>
