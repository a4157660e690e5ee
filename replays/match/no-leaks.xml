<!-- A match with drones, lasers and sparks leaves nothing behind. -->
<Replay seed="7">
  <Remember name="settings" resource="Settings" property="mutators"/>
  <CheckLeaks>
    <EventStrip include="../strips/start-waves.xml"/>
    <Until with="Drone" count-min="3">
      <Key key="Space" delay="10"/>
    </Until>
    <Key key="Esc"/>
    <Click text="Main Menu"/>
  </CheckLeaks>
  <Check resource="Settings" property="mutators" same-as="settings"/>
</Replay>
