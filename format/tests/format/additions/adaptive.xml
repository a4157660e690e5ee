<Replay version="1" locale="nl-NL">
  <Remember name="before" resource="A"/>
  <Check resource="A" same-as="before" differs-from="before" tolerance="1"/>
  <Until tag="a" text="b" role="Button" with="C" index="0" exists="true" visible="true" enabled="true" in-view="true" count="1" count-min="1" count-max="1">
    <Key key="A"/>
  </Until>
  <Until text-matches="a" component="B" property="c" each="true" equals="1" not="2" above="0" below="2" min="1" max="1" tolerance="0.5" minus="before">
    <Key key="A"/>
  </Until>
  <Until resource="A" contains="a" matches="a" finite="true" same-as="before" differs-from="before" within="1s" duration="2" message="why">
    <Key key="A"/>
  </Until>
  <Until state="A" equals="B">
    <Key key="A"/>
  </Until>
  <If tag="a" text="b" role="Button" with="C" index="0" exists="true" visible="true" enabled="true" in-view="true" count="1" count-min="1" count-max="1">
    <Key key="A"/>
  </If>
  <If text-matches="a" component="B" property="c" each="true" equals="1" not="2" above="0" below="2" min="1" max="1" tolerance="0.5" minus="before">
    <Key key="A"/>
  </If>
  <If resource="A" contains="a" matches="a" finite="true" same-as="before" differs-from="before" within="1s" duration="2" message="why">
    <Key key="A"/>
  </If>
  <If state="A" equals="B">
    <Key key="A"/>
  </If>
  <Drag tag="a" text="b" role="Button" with="C" index="0" at="0.25, 0.5" to-tag="a" to-text="b" to-role="Button" to-with="C" to-index="0" to-at="0.25, 0.5" button="Right" duration="5" within="1s"/>
  <Drag text-matches="a" to-x="1" to-y="2"/>
  <Drag x="1" y="2" to-text-matches="a"/>
  <Touch tag="a" to-tag="a" to-text="b" to-role="Button" to-with="C" to-index="0" to-at="0.25, 0.5"/>
  <Touch x="1" y="2" to-text-matches="a"/>
  <CheckLayout tag="a" text="b" role="Button" with="C" index="0" exclude="Ticker, Map/*, [Toast]" within="1s" message="why"/>
  <CheckLayout text-matches="a"/>
  <CheckLeaks exclude="Music, assets" within="1s" message="why">
    <Key key="A"/>
  </CheckLeaks>
  <Screenshot name="masked" mask="Clock, [Spark], 0, 0, 10, 20; 5, 5, 1, 1"/>
</Replay>
