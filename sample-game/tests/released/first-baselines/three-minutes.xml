<!-- Three minutes against three bots, recorded in a real window and played by a script. -->
<Replay version="1" seed="11" frames="11052" window="320x180" rules="2" build="0.1.0">
  <Baseline exclude="Art, Caption, Group, Pads, Page, Readout, Saved"/>
  <MovePath frame="3">0:640,360 57:160,107</MovePath>
  <Click frame="123" text="New Game"/>
  <Move frame="183" x="60" y="60"/>
  <Click frame="248" text="Pilots"/>
  <Click frame="301" text="Pilots"/>
  <Move frame="362" x="60" y="74"/>
  <Click frame="428" text="Bots"/>
  <Click frame="482" text="Bots"/>
  <Click frame="546" text="Bots"/>
  <Move frame="603" x="200" y="60"/>
  <Click frame="663" text="Energy shield"/>
  <Move frame="723" x="160" y="43"/>
  <Click frame="788" text="Start"/>
  <Check frame="844" state="Screen" equals="Match"/>
  <Check frame="844" resource="Announcer" property="line" equals="Get ready"/>
  <Check frame="844" resource="Focus" equals="StartMatch"/>
  <Check frame="844" resource="Settings" property="bots" equals="3"/>
  <Check frame="844" resource="Settings" property="mutators.energy_shield" equals="true"/>
  <Check frame="844" resource="Settings" property="players" equals="4"/>
  <Key frame="844" key="S" duration="41"/>
  <Key frame="844" key="Space" duration="41"/>
  <Key frame="885" key="Q" duration="0"/>
  <Key frame="888" key="A" duration="28"/>
  <Key frame="888" key="Space" duration="28"/>
  <Key frame="926" key="D" duration="29"/>
  <Key frame="926" key="Space" duration="29"/>
  <Key frame="959" key="W" duration="38"/>
  <Key frame="959" key="A" duration="38"/>
  <Key frame="959" key="Space" duration="38"/>
  <Key frame="1000" key="W" duration="18"/>
  <Key frame="1000" key="D" duration="18"/>
  <Key frame="1022" key="S" duration="22"/>
  <Key frame="1022" key="A" duration="22"/>
  <Key frame="1022" key="Space" duration="22"/>
  <Key frame="1044" key="W" duration="54"/>
  <Key frame="1044" key="A" duration="54"/>
  <Key frame="1044" key="Space" duration="54"/>
  <Key frame="1109" key="D" duration="42"/>
  <Key frame="1151" key="S" duration="17"/>
  <Key frame="1151" key="A" duration="17"/>
  <Key frame="1151" key="Space" duration="17"/>
  <Key frame="1171" key="W" duration="20"/>
  <Key frame="1171" key="D" duration="20"/>
  <Key frame="1194" key="A" duration="49"/>
  <Key frame="1194" key="Space" duration="54"/>
  <Key frame="1248" key="A" duration="54"/>
  <Key frame="1302" key="W" duration="30"/>
  <Key frame="1302" key="A" duration="30"/>
  <Key frame="1302" key="Space" duration="30"/>
  <Key frame="1332" key="W" duration="37"/>
  <Key frame="1332" key="D" duration="37"/>
  <Key frame="1332" key="Space" duration="37"/>
  <Key frame="1373" key="W" duration="17"/>
  <Key frame="1373" key="A" duration="17"/>
  <Key frame="1373" key="Space" duration="17"/>
  <Key frame="1394" key="W" duration="22"/>
  <Key frame="1394" key="A" duration="22"/>
  <Key frame="1394" key="Space" duration="22"/>
  <Key frame="1416" key="S" duration="42"/>
  <Key frame="1416" key="A" duration="42"/>
  <Key frame="1416" key="Space" duration="42"/>
  <Key frame="1458" key="Q" duration="0"/>
  <Key frame="1463" key="S" duration="33"/>
  <Key frame="1463" key="Space" duration="33"/>
  <Key frame="1500" key="W" duration="15"/>
  <Key frame="1500" key="Space" duration="15"/>
  <Key frame="1515" key="W" duration="13"/>
  <Key frame="1515" key="A" duration="13"/>
  <Key frame="1515" key="Space" duration="13"/>
  <Key frame="1528" key="W" duration="28"/>
  <Key frame="1556" key="D" duration="17"/>
  <Key frame="1556" key="Space" duration="17"/>
  <Key frame="1577" key="S" duration="29"/>
  <Key frame="1577" key="A" duration="29"/>
  <Key frame="1577" key="Space" duration="34"/>
  <Key frame="1616" key="W" duration="37"/>
  <Key frame="1616" key="Space" duration="39"/>
  <Key frame="1655" key="S" duration="26"/>
  <Key frame="1655" key="Space" duration="26"/>
  <Key frame="1681" key="W" duration="23"/>
  <Key frame="1681" key="Space" duration="23"/>
  <Key frame="1712" key="W" duration="27"/>
  <Key frame="1712" key="A" duration="27"/>
  <Key frame="1712" key="Space" duration="27"/>
  <Key frame="1739" key="S" duration="14"/>
  <Key frame="1739" key="A" duration="14"/>
  <Key frame="1743" key="Space" duration="10"/>
  <Key frame="1755" key="S" duration="23"/>
  <Key frame="1755" key="Space" duration="23"/>
  <Key frame="1778" key="Q" duration="0"/>
  <Key frame="1778" key="W" duration="40"/>
  <Key frame="1781" key="D" duration="37"/>
  <Key frame="1781" key="Space" duration="37"/>
  <Key frame="1818" key="Q" duration="0"/>
  <Key frame="1823" key="W" duration="36"/>
  <Key frame="1823" key="Space" duration="36"/>
  <Key frame="1859" key="W" duration="28"/>
  <Key frame="1863" key="D" duration="24"/>
  <Key frame="1863" key="Space" duration="24"/>
  <Key frame="1887" key="A" duration="13"/>
  <Key frame="1890" key="Space" duration="10"/>
  <Key frame="1903" key="W" duration="13"/>
  <Key frame="1903" key="D" duration="13"/>
  <Key frame="1903" key="Space" duration="13"/>
  <Key frame="1920" key="S" duration="13"/>
  <Key frame="1920" key="D" duration="13"/>
  <Key frame="1920" key="Space" duration="13"/>
  <Key frame="1933" key="W" duration="23"/>
  <Key frame="1939" key="A" duration="17"/>
  <Key frame="1960" key="D" duration="36"/>
  <Key frame="1996" key="D" duration="24"/>
  <Key frame="1996" key="Space" duration="24"/>
  <Key frame="2024" key="S" duration="27"/>
  <Key frame="2024" key="Space" duration="27"/>
  <Key frame="2053" key="D" duration="21"/>
  <Key frame="2074" key="S" duration="39"/>
  <Key frame="2074" key="D" duration="39"/>
  <Key frame="2080" key="Space" duration="33"/>
  <Key frame="2113" key="S" duration="28"/>
  <Key frame="2113" key="A" duration="28"/>
  <Key frame="2113" key="Space" duration="28"/>
  <Key frame="2141" key="S" duration="39"/>
  <Key frame="2180" key="A" duration="63"/>
  <Key frame="2180" key="Space" duration="63"/>
  <Key frame="2246" key="W" duration="19"/>
  <Key frame="2246" key="A" duration="19"/>
  <Key frame="2246" key="Space" duration="19"/>
  <Key frame="2269" key="W" duration="24"/>
  <Key frame="2269" key="Space" duration="24"/>
  <Key frame="2293" key="S" duration="62"/>
  <Key frame="2293" key="D" duration="62"/>
  <Key frame="2298" key="Space" duration="57"/>
  <Key frame="2355" key="W" duration="22"/>
  <Key frame="2355" key="Space" duration="22"/>
  <Key frame="2382" key="W" duration="25"/>
  <Key frame="2382" key="A" duration="25"/>
  <Key frame="2382" key="Space" duration="25"/>
  <Check frame="2407" resource="Announcer" property="line" equals="Wave cleared"/>
  <Check frame="2407" resource="Waves" property="number" equals="2"/>
  <Check frame="2407" resource="Waves" property="squads_sent" equals="5"/>
  <Check frame="2407" tag="Players/Player Four" component="Score" property="combo" equals="1"/>
  <Check frame="2407" tag="Players/Player Four" component="Score" property="points" equals="270"/>
  <Check frame="2407" tag="Players/Player One" component="Intent" property="fire" equals="true"/>
  <Check frame="2407" tag="Players/Player One" component="Player" property="lives" equals="2"/>
  <Check frame="2407" tag="Players/Player One" component="Score" property="points" equals="60"/>
  <Check frame="2407" tag="Players/Player Three" component="Player" property="lives" equals="2"/>
  <Check frame="2407" tag="Players/Player Three" component="Score" property="points" equals="320"/>
  <Check frame="2407" tag="Players/Player Two" component="Player" property="lives" equals="2"/>
  <Check frame="2407" tag="Players/Player Two" component="Score" property="combo" equals="5"/>
  <Key frame="2410" key="Enter" duration="0"/>
  <Key frame="2410" key="W" duration="28"/>
  <Key frame="2410" key="A" duration="28"/>
  <Key frame="2410" key="Space" duration="28"/>
  <Key frame="2441" key="W" duration="14"/>
  <Key frame="2441" key="A" duration="14"/>
  <Key frame="2455" key="S" duration="29"/>
  <Key frame="2458" key="A" duration="26"/>
  <Key frame="2488" key="Q" duration="0"/>
  <Key frame="2488" key="W" duration="28"/>
  <Key frame="2488" key="A" duration="28"/>
  <Key frame="2488" key="Space" duration="28"/>
  <Key frame="2516" key="S" duration="25"/>
  <Key frame="2521" key="A" duration="20"/>
  <Key frame="2541" key="D" duration="10"/>
  <Key frame="2541" key="Space" duration="10"/>
  <Key frame="2551" key="Q" duration="0"/>
  <Key frame="2553" key="S" duration="17"/>
  <Key frame="2574" key="W" duration="17"/>
  <Key frame="2574" key="D" duration="17"/>
  <Key frame="2577" key="Space" duration="14"/>
  <Key frame="2593" key="S" duration="26"/>
  <Key frame="2593" key="D" duration="26"/>
  <Key frame="2593" key="Space" duration="26"/>
  <Key frame="2619" key="Q" duration="4"/>
  <Key frame="2627" key="W" duration="20"/>
  <Key frame="2627" key="Space" duration="20"/>
  <Key frame="2650" key="S" duration="19"/>
  <Key frame="2669" key="W" duration="27"/>
  <Key frame="2673" key="A" duration="23"/>
  <Key frame="2673" key="Space" duration="23"/>
  <Key frame="2700" key="W" duration="15"/>
  <Key frame="2700" key="D" duration="15"/>
  <Key frame="2700" key="Space" duration="15"/>
  <Key frame="2720" key="A" duration="17"/>
  <Key frame="2720" key="Space" duration="17"/>
  <Key frame="2740" key="W" duration="30"/>
  <Key frame="2740" key="D" duration="30"/>
  <Key frame="2740" key="Space" duration="30"/>
  <Key frame="2774" key="Q" duration="0"/>
  <Key frame="2774" key="A" duration="39"/>
  <Key frame="2816" key="W" duration="21"/>
  <Key frame="2816" key="A" duration="25"/>
  <Key frame="2816" key="Space" duration="25"/>
  <Key frame="2841" key="S" duration="12"/>
  <Key frame="2853" key="W" duration="33"/>
  <Key frame="2853" key="A" duration="33"/>
  <Key frame="2886" key="W" duration="28"/>
  <Key frame="2888" key="D" duration="26"/>
  <Key frame="2917" key="S" duration="9"/>
  <Key frame="2917" key="A" duration="12"/>
  <Key frame="2917" key="Space" duration="12"/>
  <Key frame="2929" key="W" duration="14"/>
  <Key frame="2929" key="D" duration="14"/>
  <Key frame="2946" key="W" duration="49"/>
  <Key frame="2946" key="A" duration="49"/>
  <Key frame="2946" key="Space" duration="49"/>
  <Key frame="3000" key="S" duration="19"/>
  <Key frame="3000" key="D" duration="19"/>
  <Key frame="3000" key="Space" duration="19"/>
  <Key frame="3023" key="S" duration="25"/>
  <Key frame="3023" key="D" duration="25"/>
  <Key frame="3023" key="Space" duration="25"/>
  <Key frame="3048" key="W" duration="32"/>
  <Key frame="3053" key="D" duration="27"/>
  <Key frame="3053" key="Space" duration="27"/>
  <Key frame="3084" key="A" duration="25"/>
  <Key frame="3113" key="S" duration="20"/>
  <Key frame="3113" key="A" duration="20"/>
  <Key frame="3137" key="S" duration="40"/>
  <Key frame="3137" key="A" duration="40"/>
  <Key frame="3137" key="Space" duration="40"/>
  <Key frame="3177" key="W" duration="17"/>
  <Key frame="3177" key="D" duration="17"/>
  <Key frame="3181" key="Space" duration="13"/>
  <Key frame="3194" key="A" duration="12"/>
  <Key frame="3194" key="Space" duration="15"/>
  <Key frame="3209" key="A" duration="46"/>
  <Key frame="3209" key="Space" duration="46"/>
  <Key frame="3255" key="W" duration="27"/>
  <Key frame="3255" key="Space" duration="27"/>
  <Key frame="3282" key="S" duration="44"/>
  <Key frame="3282" key="D" duration="44"/>
  <Key frame="3282" key="Space" duration="44"/>
  <Key frame="3331" key="Q" duration="0"/>
  <Key frame="3337" key="S" duration="51"/>
  <Key frame="3337" key="A" duration="51"/>
  <Key frame="3337" key="Space" duration="51"/>
  <Key frame="3392" key="S" duration="29"/>
  <Key frame="3421" key="A" duration="32"/>
  <Key frame="3458" key="S" duration="19"/>
  <Key frame="3480" key="W" duration="39"/>
  <Key frame="3524" key="D" duration="20"/>
  <Key frame="3524" key="Space" duration="20"/>
  <Key frame="3544" key="D" duration="21"/>
  <Key frame="3544" key="Space" duration="21"/>
  <Key frame="3570" key="W" duration="44"/>
  <Key frame="3570" key="A" duration="44"/>
  <Key frame="3570" key="Space" duration="44"/>
  <Key frame="3619" key="S" duration="34"/>
  <Key frame="3619" key="D" duration="34"/>
  <Key frame="3619" key="Space" duration="37"/>
  <Key frame="3656" key="S" duration="24"/>
  <Key frame="3656" key="D" duration="24"/>
  <Key frame="3656" key="Space" duration="24"/>
  <Key frame="3684" key="W" duration="20"/>
  <Key frame="3684" key="Space" duration="24"/>
  <Key frame="3708" key="Q" duration="0"/>
  <Key frame="3708" key="S" duration="41"/>
  <Key frame="3712" key="Space" duration="37"/>
  <Key frame="3752" key="W" duration="11"/>
  <Key frame="3752" key="A" duration="11"/>
  <Key frame="3752" key="Space" duration="11"/>
  <Key frame="3768" key="S" duration="43"/>
  <Key frame="3768" key="Space" duration="43"/>
  <Key frame="3816" key="S" duration="42"/>
  <Key frame="3816" key="D" duration="42"/>
  <Key frame="3863" key="S" duration="30"/>
  <Key frame="3863" key="A" duration="30"/>
  <Key frame="3863" key="Space" duration="30"/>
  <Key frame="3897" key="W" duration="35"/>
  <Key frame="3902" key="A" duration="30"/>
  <Key frame="3902" key="Space" duration="30"/>
  <Key frame="3936" key="W" duration="21"/>
  <Key frame="3936" key="D" duration="21"/>
  <Key frame="3957" key="S" duration="40"/>
  <Key frame="3957" key="A" duration="40"/>
  <Key frame="3957" key="Space" duration="40"/>
  <Key frame="4000" key="W" duration="23"/>
  <Key frame="4000" key="D" duration="23"/>
  <Key frame="4000" key="Space" duration="23"/>
  <Key frame="4026" key="S" duration="45"/>
  <Key frame="4076" key="A" duration="43"/>
  <Key frame="4122" key="S" duration="15"/>
  <Key frame="4122" key="Space" duration="15"/>
  <Key frame="4137" key="W" duration="13"/>
  <Key frame="4137" key="Space" duration="13"/>
  <Key frame="4153" key="W" duration="10"/>
  <Key frame="4153" key="A" duration="10"/>
  <Key frame="4153" key="Space" duration="14"/>
  <Key frame="4167" key="W" duration="13"/>
  <Key frame="4167" key="Space" duration="13"/>
  <Key frame="4180" key="A" duration="63"/>
  <Key frame="4180" key="Space" duration="63"/>
  <Key frame="4246" key="S" duration="32"/>
  <Key frame="4278" key="A" duration="41"/>
  <Key frame="4278" key="Space" duration="41"/>
  <Key frame="4328" key="W" duration="32"/>
  <Key frame="4328" key="A" duration="32"/>
  <Key frame="4364" key="S" duration="25"/>
  <Key frame="4364" key="A" duration="25"/>
  <Key frame="4364" key="Space" duration="25"/>
  <Key frame="4393" key="D" duration="20"/>
  <Key frame="4393" key="Space" duration="23"/>
  <Key frame="4416" key="A" duration="20"/>
  <Key frame="4419" key="Space" duration="17"/>
  <Key frame="4439" key="W" duration="27"/>
  <Key frame="4466" key="W" duration="25"/>
  <Key frame="4466" key="Space" duration="25"/>
  <Key frame="4495" key="D" duration="17"/>
  <Key frame="4495" key="Space" duration="17"/>
  <Key frame="4512" key="W" duration="21"/>
  <Key frame="4512" key="D" duration="21"/>
  <Key frame="4512" key="Space" duration="21"/>
  <Key frame="4537" key="S" duration="26"/>
  <Key frame="4537" key="Space" duration="26"/>
  <Key frame="4569" key="D" duration="43"/>
  <Key frame="4569" key="Space" duration="43"/>
  <Key frame="4617" key="A" duration="17"/>
  <Key frame="4634" key="W" duration="101"/>
  <Key frame="4634" key="Space" duration="101"/>
  <Key frame="4735" key="S" duration="45"/>
  <Key frame="4735" key="Space" duration="45"/>
  <Key frame="4787" key="W" duration="43"/>
  <Key frame="4787" key="A" duration="50"/>
  <Key frame="4787" key="Space" duration="50"/>
  <Check frame="4837" resource="Announcer" property="line" equals="Gold is out"/>
  <Check frame="4837" resource="Waves" property="number" equals="4"/>
  <Check frame="4837" resource="Waves" property="squads_sent" equals="6"/>
  <Check frame="4837" tag="Players/Player Four" component="Intent" property="fire" equals="true"/>
  <Check frame="4837" tag="Players/Player Four" component="Player" property="is_alive" equals="false"/>
  <Check frame="4837" tag="Players/Player One" component="Player" property="is_alive" equals="false"/>
  <Check frame="4837" tag="Players/Player One" component="Player" property="lives" equals="0"/>
  <Check frame="4837" tag="Players/Player Three" component="Intent" property="fire" equals="true"/>
  <Check frame="4837" tag="Players/Player Three" component="Player" property="lives" equals="1"/>
  <Check frame="4837" tag="Players/Player Two" component="Intent" property="fire" equals="true"/>
  <Check frame="4837" tag="Players/Player Two" component="Player" property="is_alive" equals="false"/>
  <Check frame="4837" tag="Wave" component="WavePlan" property="squads[0].kind" equals="Carrier"/>
  <Key frame="4837" key="Enter" duration="0"/>
  <Key frame="4837" key="W" duration="86"/>
  <Key frame="4837" key="Space" duration="86"/>
  <Key frame="4929" key="W" duration="80"/>
  <Key frame="4929" key="A" duration="80"/>
  <Key frame="4934" key="Space" duration="81"/>
  <Key frame="5015" key="A" duration="57"/>
  <Key frame="5015" key="Space" duration="57"/>
  <Key frame="5078" key="W" duration="40"/>
  <Key frame="5123" key="D" duration="27"/>
  <Key frame="5154" key="W" duration="47"/>
  <Key frame="5154" key="A" duration="47"/>
  <Key frame="5205" key="S" duration="35"/>
  <Key frame="5205" key="Space" duration="35"/>
  <Key frame="5244" key="W" duration="20"/>
  <Key frame="5244" key="Space" duration="20"/>
  <Key frame="5264" key="S" duration="34"/>
  <Key frame="5267" key="A" duration="31"/>
  <Key frame="5302" key="A" duration="36"/>
  <Key frame="5302" key="Space" duration="36"/>
  <Key frame="5342" key="W" duration="38"/>
  <Key frame="5342" key="D" duration="38"/>
  <Key frame="5342" key="Space" duration="38"/>
  <Key frame="5385" key="W" duration="41"/>
  <Key frame="5391" key="A" duration="35"/>
  <Key frame="5429" key="W" duration="17"/>
  <Key frame="5429" key="Space" duration="17"/>
  <Key frame="5451" key="W" duration="22"/>
  <Key frame="5451" key="D" duration="22"/>
  <Key frame="5451" key="Space" duration="22"/>
  <Key frame="5473" key="S" duration="19"/>
  <Key frame="5473" key="D" duration="19"/>
  <Key frame="5473" key="Space" duration="19"/>
  <Key frame="5492" key="Q" duration="0"/>
  <Key frame="5495" key="W" duration="10"/>
  <Key frame="5495" key="A" duration="10"/>
  <Key frame="5495" key="Space" duration="10"/>
  <Key frame="5508" key="S" duration="33"/>
  <Key frame="5508" key="Space" duration="33"/>
  <Key frame="5544" key="W" duration="16"/>
  <Key frame="5544" key="A" duration="16"/>
  <Key frame="5544" key="Space" duration="16"/>
  <Key frame="5560" key="D" duration="14"/>
  <Key frame="5560" key="Space" duration="14"/>
  <Key frame="5574" key="Q" duration="0"/>
  <Key frame="5576" key="S" duration="18"/>
  <Key frame="5576" key="A" duration="18"/>
  <Key frame="5576" key="Space" duration="18"/>
  <Key frame="5596" key="Q" duration="0"/>
  <Key frame="5599" key="W" duration="32"/>
  <Key frame="5599" key="D" duration="32"/>
  <Key frame="5599" key="Space" duration="32"/>
  <Key frame="5635" key="W" duration="35"/>
  <Key frame="5635" key="D" duration="35"/>
  <Key frame="5640" key="Space" duration="30"/>
  <Key frame="5670" key="W" duration="33"/>
  <Key frame="5670" key="A" duration="33"/>
  <Key frame="5670" key="Space" duration="33"/>
  <Key frame="5703" key="S" duration="23"/>
  <Key frame="5708" key="A" duration="18"/>
  <Key frame="5730" key="D" duration="6"/>
  <Key frame="5736" key="W" duration="19"/>
  <Key frame="5740" key="A" duration="19"/>
  <Key frame="5740" key="Space" duration="19"/>
  <Key frame="5759" key="W" duration="27"/>
  <Key frame="5759" key="D" duration="27"/>
  <Key frame="5759" key="Space" duration="27"/>
  <Key frame="5790" key="S" duration="31"/>
  <Key frame="5790" key="D" duration="31"/>
  <Key frame="5790" key="Space" duration="31"/>
  <Key frame="5824" key="Q" duration="0"/>
  <Key frame="5824" key="W" duration="10"/>
  <Key frame="5824" key="D" duration="10"/>
  <Key frame="5824" key="Space" duration="12"/>
  <Key frame="5836" key="S" duration="34"/>
  <Key frame="5836" key="D" duration="34"/>
  <Key frame="5836" key="Space" duration="34"/>
  <Key frame="5873" key="D" duration="17"/>
  <Key frame="5890" key="Q" duration="4"/>
  <Key frame="5894" key="W" duration="40"/>
  <Key frame="5894" key="A" duration="40"/>
  <Key frame="5894" key="Space" duration="40"/>
  <Key frame="5934" key="W" duration="26"/>
  <Key frame="5934" key="Space" duration="26"/>
  <Key frame="5960" key="D" duration="25"/>
  <Key frame="5960" key="Space" duration="25"/>
  <Key frame="5985" key="S" duration="31"/>
  <Key frame="5985" key="D" duration="31"/>
  <Key frame="5985" key="Space" duration="31"/>
  <Key frame="6016" key="Q" duration="0"/>
  <Key frame="6016" key="S" duration="25"/>
  <Key frame="6016" key="Space" duration="25"/>
  <Key frame="6041" key="W" duration="48"/>
  <Key frame="6041" key="A" duration="48"/>
  <Key frame="6089" key="W" duration="30"/>
  <Key frame="6089" key="D" duration="30"/>
  <Key frame="6089" key="Space" duration="30"/>
  <Key frame="6122" key="W" duration="28"/>
  <Key frame="6122" key="D" duration="28"/>
  <Key frame="6122" key="Space" duration="28"/>
  <Key frame="6160" key="A" duration="30"/>
  <Key frame="6160" key="Space" duration="30"/>
  <Key frame="6190" key="S" duration="59"/>
  <Key frame="6190" key="A" duration="59"/>
  <Key frame="6253" key="D" duration="84"/>
  <Key frame="6253" key="Space" duration="84"/>
  <Key frame="6346" key="S" duration="31"/>
  <Key frame="6385" key="W" duration="49"/>
  <Key frame="6385" key="Space" duration="49"/>
  <Key frame="6434" key="Q" duration="0"/>
  <Key frame="6434" key="W" duration="28"/>
  <Key frame="6434" key="D" duration="28"/>
  <Key frame="6467" key="Q" duration="0"/>
  <Key frame="6467" key="S" duration="39"/>
  <Key frame="6472" key="Space" duration="34"/>
  <Key frame="6506" key="Q" duration="5"/>
  <Key frame="6511" key="A" duration="45"/>
  <Key frame="6511" key="Space" duration="45"/>
  <Key frame="6560" key="Q" duration="0"/>
  <Key frame="6560" key="W" duration="91"/>
  <Key frame="6566" key="D" duration="85"/>
  <Key frame="6566" key="Space" duration="85"/>
  <Key frame="6651" key="W" duration="47"/>
  <Key frame="6651" key="A" duration="47"/>
  <Key frame="6651" key="Space" duration="47"/>
  <Key frame="6706" key="D" duration="82"/>
  <Key frame="6706" key="Space" duration="82"/>
  <Key frame="6799" key="S" duration="81"/>
  <Key frame="6799" key="Space" duration="81"/>
  <Key frame="6880" key="W" duration="57"/>
  <Key frame="6941" key="W" duration="23"/>
  <Key frame="6941" key="A" duration="23"/>
  <Key frame="6964" key="A" duration="91"/>
  <Key frame="6964" key="Space" duration="91"/>
  <Key frame="7055" key="D" duration="73"/>
  <Key frame="7128" key="Q" duration="0"/>
  <Key frame="7135" key="A" duration="59"/>
  <Key frame="7200" key="A" duration="30"/>
  <Check frame="7230" resource="Announcer" property="line" equals=""/>
  <Check frame="7230" resource="Waves" property="number" equals="6"/>
  <Check frame="7230" resource="Waves" property="squads_sent" equals="2"/>
  <Check frame="7230" tag="Players/Player Four" component="Intent" property="fire" equals="false"/>
  <Check frame="7230" tag="Players/Player Four" component="Player" property="is_alive" equals="true"/>
  <Check frame="7230" tag="Players/Player One" component="Intent" property="fire" equals="false"/>
  <Check frame="7230" tag="Players/Player One" component="Player" property="is_alive" equals="true"/>
  <Check frame="7230" tag="Players/Player Three" component="Intent" property="fire" equals="false"/>
  <Check frame="7230" tag="Players/Player Three" component="Score" property="combo" equals="0"/>
  <Check frame="7230" tag="Players/Player Two" component="Intent" property="fire" equals="false"/>
  <Check frame="7230" tag="Players/Player Two" component="Player" property="is_alive" equals="true"/>
  <Check frame="7230" tag="Wave" component="WavePlan" property="squads[1].kind" equals="Chaser"/>
  <Key frame="7230" key="Enter" duration="0"/>
  <Key frame="7230" key="S" duration="97"/>
  <Key frame="7230" key="D" duration="97"/>
  <Key frame="7230" key="Space" duration="97"/>
  <Key frame="7327" key="S" duration="83"/>
  <Key frame="7327" key="D" duration="83"/>
  <Key frame="7327" key="Space" duration="83"/>
  <Key frame="7410" key="Q" duration="0"/>
  <Key frame="7417" key="S" duration="40"/>
  <Key frame="7417" key="A" duration="40"/>
  <Key frame="7417" key="Space" duration="40"/>
  <Key frame="7463" key="W" duration="47"/>
  <Key frame="7463" key="D" duration="47"/>
  <Key frame="7463" key="Space" duration="47"/>
  <Key frame="7518" key="A" duration="56"/>
  <Key frame="7580" key="D" duration="22"/>
  <Key frame="7580" key="Space" duration="26"/>
  <Key frame="7606" key="W" duration="47"/>
  <Key frame="7606" key="A" duration="47"/>
  <Key frame="7653" key="Q" duration="0"/>
  <Key frame="7657" key="S" duration="56"/>
  <Key frame="7657" key="D" duration="56"/>
  <Key frame="7657" key="Space" duration="56"/>
  <Key frame="7713" key="W" duration="86"/>
  <Key frame="7799" key="S" duration="41"/>
  <Key frame="7799" key="Space" duration="41"/>
  <Key frame="7840" key="W" duration="46"/>
  <Key frame="7840" key="A" duration="46"/>
  <Key frame="7840" key="Space" duration="46"/>
  <Key frame="7890" key="Q" duration="0"/>
  <Key frame="7890" key="S" duration="55"/>
  <Key frame="7890" key="A" duration="55"/>
  <Key frame="7890" key="Space" duration="55"/>
  <Key frame="7947" key="W" duration="46"/>
  <Key frame="7947" key="Space" duration="46"/>
  <Key frame="7998" key="S" duration="67"/>
  <Key frame="7998" key="A" duration="67"/>
  <Key frame="8072" key="W" duration="105"/>
  <Key frame="8072" key="D" duration="110"/>
  <Key frame="8072" key="Space" duration="110"/>
  <Key frame="8188" key="W" duration="103"/>
  <Key frame="8188" key="A" duration="103"/>
  <Key frame="8295" key="W" duration="76"/>
  <Key frame="8295" key="Space" duration="76"/>
  <Key frame="8376" key="W" duration="89"/>
  <Key frame="8376" key="D" duration="89"/>
  <Key frame="8472" key="S" duration="90"/>
  <Key frame="8472" key="A" duration="90"/>
  <Key frame="8572" key="W" duration="110"/>
  <Key frame="8572" key="D" duration="110"/>
  <Key frame="8572" key="Space" duration="110"/>
  <Key frame="8685" key="S" duration="54"/>
  <Key frame="8685" key="Space" duration="56"/>
  <Key frame="8744" key="S" duration="43"/>
  <Key frame="8794" key="W" duration="84"/>
  <Key frame="8878" key="A" duration="30"/>
  <Key frame="8878" key="Space" duration="30"/>
  <Key frame="8912" key="A" duration="77"/>
  <Key frame="8989" key="S" duration="73"/>
  <Key frame="8989" key="Space" duration="73"/>
  <Key frame="9062" key="S" duration="57"/>
  <Key frame="9070" key="D" duration="49"/>
  <Key frame="9126" key="S" duration="104"/>
  <Key frame="9126" key="D" duration="104"/>
  <Key frame="9235" key="S" duration="105"/>
  <Key frame="9235" key="A" duration="105"/>
  <Key frame="9235" key="Space" duration="105"/>
  <Key frame="9347" key="A" duration="103"/>
  <Key frame="9460" key="D" duration="73"/>
  <Key frame="9460" key="Space" duration="73"/>
  <Key frame="9540" key="S" duration="81"/>
  <Key frame="9540" key="D" duration="85"/>
  <Key frame="9540" key="Space" duration="85"/>
  <Check frame="9625" resource="Waves" property="number" equals="7"/>
  <Check frame="9625" resource="Waves" property="squads_sent" equals="8"/>
  <Check frame="9625" tag="Players/Player Four" component="Intent" property="fire" equals="true"/>
  <Check frame="9625" tag="Players/Player Four" component="Score" property="combo" equals="5"/>
  <Check frame="9625" tag="Players/Player One" component="Intent" property="fire" equals="true"/>
  <Check frame="9625" tag="Players/Player One" component="Player" property="is_alive" equals="false"/>
  <Check frame="9625" tag="Players/Player Three" component="Intent" property="fire" equals="true"/>
  <Check frame="9625" tag="Players/Player Three" component="Player" property="is_alive" equals="false"/>
  <Check frame="9625" tag="Players/Player Two" component="Intent" property="fire" equals="true"/>
  <Check frame="9625" tag="Players/Player Two" component="Player" property="is_alive" equals="false"/>
  <Check frame="9625" tag="Wave" component="WavePlan" property="squads[0].size" equals="2"/>
  <Check frame="9625" tag="Wave" component="WavePlan" property="squads[1].kind" equals="Darter"/>
  <Key frame="9625" key="Enter" duration="0"/>
  <Key frame="9631" key="W" duration="90"/>
  <Key frame="9631" key="A" duration="90"/>
  <Key frame="9631" key="Space" duration="90"/>
  <Key frame="9729" key="D" duration="85"/>
  <Key frame="9814" key="A" duration="81"/>
  <Key frame="9895" key="S" duration="69"/>
  <Key frame="9895" key="A" duration="69"/>
  <Key frame="9972" key="W" duration="80"/>
  <Key frame="9972" key="D" duration="80"/>
  <Key frame="9972" key="Space" duration="80"/>
  <Key frame="10052" key="W" duration="76"/>
  <Key frame="10052" key="A" duration="76"/>
  <Key frame="10061" key="Space" duration="67"/>
  <Key frame="10135" key="S" duration="85"/>
  <Key frame="10135" key="Space" duration="85"/>
  <Key frame="10220" key="S" duration="35"/>
  <Key frame="10228" key="Space" duration="27"/>
  <Key frame="10262" key="W" duration="66"/>
  <Key frame="10262" key="Space" duration="66"/>
  <Key frame="10328" key="W" duration="105"/>
  <Key frame="10433" key="W" duration="62"/>
  <Key frame="10433" key="A" duration="65"/>
  <Key frame="10443" key="Space" duration="55"/>
  <Key frame="10502" key="S" duration="65"/>
  <Key frame="10507" key="D" duration="60"/>
  <Key frame="10572" key="S" duration="63"/>
  <Key frame="10572" key="D" duration="63"/>
  <Key frame="10572" key="Space" duration="63"/>
  <Key frame="10635" key="Q" duration="0"/>
  <Key frame="10641" key="S" duration="49"/>
  <Key frame="10690" key="Q" duration="0"/>
  <Key frame="10696" key="W" duration="51"/>
  <Key frame="10696" key="D" duration="51"/>
  <Key frame="10754" key="W" duration="80"/>
  <Key frame="10754" key="D" duration="80"/>
  <Key frame="10843" key="S" duration="99"/>
  <Key frame="10843" key="D" duration="99"/>
  <Key frame="10843" key="Space" duration="99"/>
  <Key frame="10948" key="W" duration="36"/>
  <Key frame="10948" key="A" duration="36"/>
  <Key frame="10984" key="Q" duration="0"/>
  <Check frame="10991" state="Screen" equals="Results"/>
  <Check frame="10991" resource="Focus" equals="Rematch"/>
  <Check frame="10991" resource="Settings" property="best_score" equals="150"/>
  <Check frame="10991" resource="Standings" property="best_first[0].points" equals="3890"/>
  <Check frame="10991" resource="Standings" property="best_first[0].seat" equals="3"/>
  <Check frame="10991" resource="Standings" property="best_first[0].won_duel" equals="false"/>
  <Check frame="10991" resource="Waves" property="squads_sent" equals="9"/>
</Replay>
