<Replay version="1">
  <Param name="level"/>
  <Case name="first" seed="1" fps="30" window="800x600" scale="2" locale="nl-NL" date="2026-12-24T18:00:00Z">
    <Param name="level" value="moon"/>
    <Option name="mode" value="hard"/>
  </Case>
  <Cases files="adapt*.xml" param="level" seed="1" fps="30" window="800x600" scale="2" locale="nl-NL" date="2026-12-24T18:00:00Z"/>
  <Option name="level" value="${level}"/>
  <Wait duration="1s"/>
</Replay>
