<Suite locale="de-DE" time-zone="UTC" network="real" system-order="engine">
  <Replays path="."/>
  <AllowLog matches="^no save yet"/>
</Suite>
