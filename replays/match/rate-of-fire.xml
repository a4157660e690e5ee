<!-- Half a second of fire is three lasers. A tap shorter than a frame still fires one. -->
<Replay>
  <EventStrip include="../strips/start-duel.xml"/>
  <Key key="Space" duration="500ms"/>
  <Check with="Laser" count="3"/>
  <Key key="Period" duration="0"/>
  <Check with="Laser" count="4" within="1"/>
</Replay>
