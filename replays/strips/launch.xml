<!-- From the lobby into the match. -->
<EventStrip>
  <Click text="Start"/>
  <Check state="Screen" equals="Match" within="1s"/>
</EventStrip>
