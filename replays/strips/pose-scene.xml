<!-- An arena with one of everything: a drone over a pillar, and a shielded ship on its landing pad. -->
<EventStrip>
  <Click text="New Game"/>
  <Click text="Duel"/>
  <Click text="Energy shield"/>
  <EventStrip include="launch.xml"/>
  <Send type="SpawnDrone">(kind: Chaser, position: (-105.0, 55.0))</Send>
  <Send type="SpawnDrone">(kind: Darter, position: (-30.0, -100.0))</Send>
  <Send type="SpawnDrone">(kind: Gunner, position: (40.0, 110.0))</Send>
  <Send type="SpawnDrone">(kind: Carrier, position: (135.0, -75.0))</Send>
  <Send type="DropPickup">(kind: Spread, position: (0.0, -30.0))</Send>
  <Key key="Space" delay="500ms"/>
  <Wait duration="500ms"/>
</EventStrip>
