<Replay version="1">
  <Check role="Button" text-matches="^Buy"/>
  <CheckHash role="Button" text-matches="^Buy"/>
  <Click text-matches="^Buy"/>
  <Move role="Button" text-matches="^Buy"/>
  <Remember name="width" role="Button" text-matches="^Buy" property="width"/>
  <Screenshot name="buy" role="Button" text-matches="^Buy"/>
  <Set role="Button" text-matches="^Buy" property="price" value="3"/>
  <Snapshot name="buy" role="Button" text-matches="^Buy"/>
  <Watch role="Button" text-matches="^Buy" property="price"/>
  <Touch role="Button" text-matches="^Buy" with="Offer" index="1"/>
  <Touch text="Buy"/>
  <CheckMessage type="Damage" property="amount" above="1" below="9"/>
  <CheckMessage type="Damage" property="amount" min="1" max="9" count="2"/>
  <CheckMessage type="Said" property="words" contains="Hello" count-min="1" count-max="2"/>
  <CheckMessage type="Said" property="words" matches="^Hello" not="Hello?"/>
  <CheckSound path="hit.ogg" count-min="1" count-max="2" within="5" message="a blow is heard"/>
  <CheckSound path="miss.ogg" exists="false"/>
  <Call name="is-armed" message="the chest held a sword"/>
</Replay>
