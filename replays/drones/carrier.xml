<!-- A carrier takes six hits, and lets out four chasers. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <EventStrip include="../strips/spawn-drone.xml">
    <Param name="kind" value="Carrier"/>
  </EventStrip>
  <EventStrip repeat="5">
    <Key key="Space"/>
    <Wait duration="400ms"/>
  </EventStrip>
  <Check tag="Drones/Carrier" property="health" equals="1"/>
  <Key key="Space"/>
  <Check tag="Drones/Chaser" count="4" within="1s"/>
  <Check tag="Drones/Carrier" exists="false"/>
  <Check tag="Players/Player One" property="points" equals="50"/>
</Replay>
