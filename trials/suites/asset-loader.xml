<Suite fail-on-log="warn">
  <Replays path="../replays/asset-loader"/>
  <Arg value="asset-loader"/>
</Suite>
