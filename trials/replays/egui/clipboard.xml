<Replay>
  <Click role="TextInput" text="Your name"/>
  <Key key="Ctrl+V"/>
  <Type text="Ada"/>
  <Key key="Ctrl+A"/>
  <Key key="Ctrl+X"/>
  <Key key="Ctrl+V" delay="1"/>
  <Key key="Ctrl+V" delay="1"/>
  <Check resource="Shop" property="buyer" equals="AdaAda" within="2"/>
  <CheckClipboard equals="Ada"/>
  <Clipboard text="!"/>
  <Key key="Ctrl+V" delay="1"/>
  <Check resource="Shop" property="buyer" equals="AdaAda!" within="2"/>
</Replay>
