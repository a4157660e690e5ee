<!-- What is set in the options is saved on leaving them, and holds in the match. -->
<Replay category="mouse">
  <Click text="Options"/>
  <Click text="Lives"/>
  <Click text="Announcer"/>
  <Check tag="Announcer" text="Off" within="1s"/>
  <CheckLog contains="settings saved" exists="false"/>
  <Click text="Back"/>
  <CheckLog contains="settings saved" within="1s"/>
  <EventStrip include="../strips/start-waves.xml"/>
  <Check tag="Players/Player *" component="Player" property="lives" equals="4" each="true"/>
  <Check resource="Announcer" property="line" equals="" duration="1s"/>
  <CheckLog contains="Get ready" exists="false"/>
</Replay>
