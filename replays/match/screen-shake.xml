<!-- An explosion shakes the camera, unless the slider is at zero. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <EventStrip include="../strips/zap-player-two.xml"/>
  <Check tag="Camera" component="Transform" property="translation.x" not="0"/>
  <Check tag="Camera" component="Transform" property="translation.x" equals="0" within="1s"/>
  <Set resource="Settings" property="shake_percent" value="0"/>
  <EventStrip include="../strips/zap-player-two.xml"/>
  <Check tag="Camera" component="Transform" property="translation.x" equals="0" duration="500ms"/>
</Replay>
