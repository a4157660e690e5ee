<!-- Takes every replay. A suite can also give the game arguments, variables and saved data. -->
<!-- With fail-on-log, a test fails if the game logs an error, such as a missing asset. -->
<Suite name="game" fail-on-log="error">
  <Replays path="../replays"/>
</Suite>
