<!-- Takes every replay. A suite can also give the game arguments, variables and saved data. -->
<Suite name="game">
  <Replays path="../replays"/>
</Suite>
