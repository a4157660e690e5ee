<!-- Under rules 1 lasers were slower, and this dodge was in time. It still plays that way. -->
<Replay rules="1">
  <EventStrip include="../strips/start-duel.xml"/>
  <Check tag="Players/Player Two" property="is_alive" equals="true" duration="rest"/>
  <EventStrip include="../strips/late-dodge.xml"/>
</Replay>
