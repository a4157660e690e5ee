<!-- Recordings of scripted play in a real window. ordinary-play.retake is from always-on recording. -->
<Suite timeout="5min" fail-on-log="error">
  <Replays path="../replays/recorded"/>
</Suite>
