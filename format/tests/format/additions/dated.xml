<Replay date="2026-03-01T12:00:00Z">
  <Wait duration="1"/>
  <Restart date="2026-03-02T08:30:00.500Z"/>
</Replay>
