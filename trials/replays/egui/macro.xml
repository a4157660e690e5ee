<Replay>
  <Option name="integrations" value="macros"/>
  <Click text="Buy an arrow"/>
  <Check with="EguiWidget" text="1 arrows"/>
  <Check text="0 arrows" exists="false"/>
</Replay>
