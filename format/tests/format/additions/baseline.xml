<Replay version="1" frames="9">
  <Baseline name="fine" every="5" components="A, B" exclude="A.b, [C]" strict="true"/>
  <Checksums every="5" version="2">ab cd</Checksums>
</Replay>
