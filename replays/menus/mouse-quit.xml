<!-- Quit quits, and only for the left button. -->
<Replay category="mouse">
  <Click text="Quit" button="Right"/>
  <Check state="Screen" equals="Title" duration="250ms"/>
  <Click text="Quit"/>
  <CheckExit/>
</Replay>
