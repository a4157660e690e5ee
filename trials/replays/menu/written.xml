<Replay>
  <Click text="Play"/>
  <!-- A `FixedNode` escapes its parent's clip, and its parent's `Display::None`. -->
  <Check text="Help" in-view="true"/>
  <Click text="Help"/>
  <Click text="Quit"/>
  <Check text="Cheat" visible="false"/>
  <Check with="Button" count="5"/>
  <Check tag="Old" with="Button, Interaction" component="Button" exists="true"/>
  <Check resource="Chosen" property="0" count="3"/>
</Replay>
