<Replay version="1">
  <Check with="Player" component="Transform" finite="true" each="true" duration="always"/>
  <CheckMessage type="Hit" property="force" finite="false"/>
</Replay>
