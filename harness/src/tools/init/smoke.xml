<!-- The game starts, and runs for a second without crashing. Put input and checks inside:
       <Key key="Space" duration="30"/>
       <Check text="Game over" within="5s"/>
     `retake inspect` on this file shows what there is to check. -->
<Replay frames="60">
</Replay>
