<!-- Each pick-up does its job, and is used up. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Send type="DropPickup">(kind: Shield, position: (-160.0, 0.0))</Send>
  <Send type="DropPickup">(kind: Life, position: (-120.0, 0.0))</Send>
  <Send type="DropPickup">(kind: Spread, position: (-80.0, 0.0))</Send>
  <Check with="Pickup" count="3" within="1"/>
  <Key key="D">
    <Check tag="Players/Player One" component="Shield" property="active" equals="true" within="1s"/>
    <Check tag="Players/Player One" property="lives" equals="4" within="1s"/>
    <Check with="Pickup" count="0" within="1s"/>
  </Key>
  <Key key="Space"/>
  <Check with="Laser" count="3"/>
</Replay>
