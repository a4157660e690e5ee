<!-- Under today's rules the dodge of old-rules.xml comes too late. -->
<Replay rules="2">
  <EventStrip include="../strips/start-duel.xml"/>
  <EventStrip include="../strips/late-dodge.xml"/>
  <Check tag="Players/Player Two" property="is_alive" equals="false"/>
</Replay>
