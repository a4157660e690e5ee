<Replay version="1">
  <Clipboard text="gift ü"/>
  <CheckClipboard equals="5" not="6" above="1" below="9" min="2" max="8" contains="5" matches="^5" finite="true" tolerance="0.1" within="1s" message="the code"/>
  <Drop path="../levels/one.txt"/>
</Replay>
