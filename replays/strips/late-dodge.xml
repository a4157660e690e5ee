<!-- Player Two starts to dodge one second after Player One has fired. -->
<EventStrip>
  <Key key="Space" frame="0"/>
  <Key key="Up" frame="60" duration="30"/>
</EventStrip>
