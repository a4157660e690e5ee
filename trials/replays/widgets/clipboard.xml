<Replay>
  <Click role="TextInput"/>
  <Clipboard text="Ada"/>
  <Key key="Ctrl+V"/>
  <Type text=" L"/>
  <Check role="TextInput" text="Ada L" within="2"/>
  <Key key="Ctrl+A"/>
  <Key key="Ctrl+C" delay="1"/>
  <CheckClipboard equals="Ada L"/>
  <Clipboard text="Grace"/>
  <Key key="Ctrl+V" delay="1"/>
  <Check role="TextInput" text="Grace" within="2"/>
</Replay>
