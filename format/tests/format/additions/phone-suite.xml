<Suite window="390x844" scale="3" touch="true">
  <Replays path="."/>
  <Skip on="web, macos" path="pad-codes.xml" reason="the game reads no pads there"/>
</Suite>
