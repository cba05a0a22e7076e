<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="vale" tilewidth="32" tileheight="32" tilecount="848" columns="16">
 <image source="vale.png" width="512" height="1696"/>
 <tile id="240" type=""><animation><frame tileid="240" duration="280"/><frame tileid="241" duration="280"/><frame tileid="242" duration="280"/><frame tileid="243" duration="280"/></animation></tile>
 <tile id="244" type=""><animation><frame tileid="244" duration="280"/><frame tileid="245" duration="280"/><frame tileid="246" duration="280"/><frame tileid="247" duration="280"/></animation></tile>
 <tile id="248" type=""><animation><frame tileid="248" duration="280"/><frame tileid="249" duration="280"/><frame tileid="250" duration="280"/><frame tileid="251" duration="280"/></animation></tile>
 <tile id="252" type=""><animation><frame tileid="252" duration="280"/><frame tileid="253" duration="280"/><frame tileid="254" duration="280"/><frame tileid="255" duration="280"/></animation></tile>
 <tile id="256" type=""><animation><frame tileid="256" duration="280"/><frame tileid="257" duration="280"/><frame tileid="258" duration="280"/><frame tileid="259" duration="280"/></animation></tile>
 <tile id="260" type=""><animation><frame tileid="260" duration="280"/><frame tileid="261" duration="280"/><frame tileid="262" duration="280"/><frame tileid="263" duration="280"/></animation></tile>
 <tile id="264" type=""><animation><frame tileid="264" duration="280"/><frame tileid="265" duration="280"/><frame tileid="266" duration="280"/><frame tileid="267" duration="280"/></animation></tile>
 <tile id="268" type=""><animation><frame tileid="268" duration="280"/><frame tileid="269" duration="280"/><frame tileid="270" duration="280"/><frame tileid="271" duration="280"/></animation></tile>
 <tile id="272" type=""><animation><frame tileid="272" duration="280"/><frame tileid="273" duration="280"/><frame tileid="274" duration="280"/><frame tileid="275" duration="280"/></animation></tile>
 <tile id="276" type=""><animation><frame tileid="276" duration="280"/><frame tileid="277" duration="280"/><frame tileid="278" duration="280"/><frame tileid="279" duration="280"/></animation></tile>
 <tile id="280" type=""><animation><frame tileid="280" duration="280"/><frame tileid="281" duration="280"/><frame tileid="282" duration="280"/><frame tileid="283" duration="280"/></animation></tile>
 <tile id="284" type=""><animation><frame tileid="284" duration="280"/><frame tileid="285" duration="280"/><frame tileid="286" duration="280"/><frame tileid="287" duration="280"/></animation></tile>
 <tile id="288" type=""><animation><frame tileid="288" duration="280"/><frame tileid="289" duration="280"/><frame tileid="290" duration="280"/><frame tileid="291" duration="280"/></animation></tile>
 <tile id="292" type=""><animation><frame tileid="292" duration="280"/><frame tileid="293" duration="280"/><frame tileid="294" duration="280"/><frame tileid="295" duration="280"/></animation></tile>
 <tile id="296" type=""><animation><frame tileid="296" duration="280"/><frame tileid="297" duration="280"/><frame tileid="298" duration="280"/><frame tileid="299" duration="280"/></animation></tile>
 <tile id="300" type=""><animation><frame tileid="300" duration="280"/><frame tileid="301" duration="280"/><frame tileid="302" duration="280"/><frame tileid="303" duration="280"/></animation></tile>
 <tile id="304" type=""><animation><frame tileid="304" duration="280"/><frame tileid="305" duration="280"/><frame tileid="306" duration="280"/><frame tileid="307" duration="280"/></animation></tile>
 <tile id="308" type=""><animation><frame tileid="308" duration="280"/><frame tileid="309" duration="280"/><frame tileid="310" duration="280"/><frame tileid="311" duration="280"/></animation></tile>
 <tile id="312" type=""><animation><frame tileid="312" duration="280"/><frame tileid="313" duration="280"/><frame tileid="314" duration="280"/><frame tileid="315" duration="280"/></animation></tile>
 <tile id="316" type=""><animation><frame tileid="316" duration="280"/><frame tileid="317" duration="280"/><frame tileid="318" duration="280"/><frame tileid="319" duration="280"/></animation></tile>
 <tile id="320" type=""><animation><frame tileid="320" duration="280"/><frame tileid="321" duration="280"/><frame tileid="322" duration="280"/><frame tileid="323" duration="280"/></animation></tile>
 <tile id="324" type=""><animation><frame tileid="324" duration="280"/><frame tileid="325" duration="280"/><frame tileid="326" duration="280"/><frame tileid="327" duration="280"/></animation></tile>
 <tile id="328" type=""><animation><frame tileid="328" duration="280"/><frame tileid="329" duration="280"/><frame tileid="330" duration="280"/><frame tileid="331" duration="280"/></animation></tile>
 <tile id="332" type=""><animation><frame tileid="332" duration="280"/><frame tileid="333" duration="280"/><frame tileid="334" duration="280"/><frame tileid="335" duration="280"/></animation></tile>
 <tile id="336" type=""><animation><frame tileid="336" duration="280"/><frame tileid="337" duration="280"/><frame tileid="338" duration="280"/><frame tileid="339" duration="280"/></animation></tile>
 <tile id="340" type=""><animation><frame tileid="340" duration="280"/><frame tileid="341" duration="280"/><frame tileid="342" duration="280"/><frame tileid="343" duration="280"/></animation></tile>
 <tile id="344" type=""><animation><frame tileid="344" duration="280"/><frame tileid="345" duration="280"/><frame tileid="346" duration="280"/><frame tileid="347" duration="280"/></animation></tile>
 <tile id="348" type=""><animation><frame tileid="348" duration="280"/><frame tileid="349" duration="280"/><frame tileid="350" duration="280"/><frame tileid="351" duration="280"/></animation></tile>
 <tile id="352" type=""><animation><frame tileid="352" duration="280"/><frame tileid="353" duration="280"/><frame tileid="354" duration="280"/><frame tileid="355" duration="280"/></animation></tile>
 <tile id="356" type=""><animation><frame tileid="356" duration="280"/><frame tileid="357" duration="280"/><frame tileid="358" duration="280"/><frame tileid="359" duration="280"/></animation></tile>
 <tile id="360" type=""><animation><frame tileid="360" duration="280"/><frame tileid="361" duration="280"/><frame tileid="362" duration="280"/><frame tileid="363" duration="280"/></animation></tile>
 <tile id="364" type=""><animation><frame tileid="364" duration="280"/><frame tileid="365" duration="280"/><frame tileid="366" duration="280"/><frame tileid="367" duration="280"/></animation></tile>
 <tile id="368" type=""><animation><frame tileid="368" duration="280"/><frame tileid="369" duration="280"/><frame tileid="370" duration="280"/><frame tileid="371" duration="280"/></animation></tile>
 <tile id="372" type=""><animation><frame tileid="372" duration="280"/><frame tileid="373" duration="280"/><frame tileid="374" duration="280"/><frame tileid="375" duration="280"/></animation></tile>
 <tile id="376" type=""><animation><frame tileid="376" duration="280"/><frame tileid="377" duration="280"/><frame tileid="378" duration="280"/><frame tileid="379" duration="280"/></animation></tile>
 <tile id="380" type=""><animation><frame tileid="380" duration="280"/><frame tileid="381" duration="280"/><frame tileid="382" duration="280"/><frame tileid="383" duration="280"/></animation></tile>
 <tile id="384" type=""><animation><frame tileid="384" duration="280"/><frame tileid="385" duration="280"/><frame tileid="386" duration="280"/><frame tileid="387" duration="280"/></animation></tile>
 <tile id="388" type=""><animation><frame tileid="388" duration="280"/><frame tileid="389" duration="280"/><frame tileid="390" duration="280"/><frame tileid="391" duration="280"/></animation></tile>
 <tile id="392" type=""><animation><frame tileid="392" duration="280"/><frame tileid="393" duration="280"/><frame tileid="394" duration="280"/><frame tileid="395" duration="280"/></animation></tile>
 <tile id="396" type=""><animation><frame tileid="396" duration="280"/><frame tileid="397" duration="280"/><frame tileid="398" duration="280"/><frame tileid="399" duration="280"/></animation></tile>
 <tile id="400" type=""><animation><frame tileid="400" duration="280"/><frame tileid="401" duration="280"/><frame tileid="402" duration="280"/><frame tileid="403" duration="280"/></animation></tile>
 <tile id="404" type=""><animation><frame tileid="404" duration="280"/><frame tileid="405" duration="280"/><frame tileid="406" duration="280"/><frame tileid="407" duration="280"/></animation></tile>
 <tile id="408" type=""><animation><frame tileid="408" duration="280"/><frame tileid="409" duration="280"/><frame tileid="410" duration="280"/><frame tileid="411" duration="280"/></animation></tile>
 <tile id="412" type=""><animation><frame tileid="412" duration="280"/><frame tileid="413" duration="280"/><frame tileid="414" duration="280"/><frame tileid="415" duration="280"/></animation></tile>
 <tile id="416" type=""><animation><frame tileid="416" duration="280"/><frame tileid="417" duration="280"/><frame tileid="418" duration="280"/><frame tileid="419" duration="280"/></animation></tile>
 <tile id="420" type=""><animation><frame tileid="420" duration="280"/><frame tileid="421" duration="280"/><frame tileid="422" duration="280"/><frame tileid="423" duration="280"/></animation></tile>
 <tile id="424" type=""><animation><frame tileid="424" duration="280"/><frame tileid="425" duration="280"/><frame tileid="426" duration="280"/><frame tileid="427" duration="280"/></animation></tile>
 <tile id="576" type="grass"/>
 <tile id="577" type="grass"/>
 <tile id="578" type="grass"/>
 <tile id="579" type="grass"/>
 <tile id="580" type="lush grass"/>
 <tile id="581" type="lush grass"/>
 <tile id="582" type="lush grass"/>
 <tile id="583" type="lush grass"/>
 <tile id="584" type="path"/>
 <tile id="585" type="path"/>
 <tile id="586" type="path"/>
 <tile id="587" type="path"/>
 <tile id="588" type="paving"/>
 <tile id="589" type="paving"/>
 <tile id="590" type="paving"/>
 <tile id="591" type="paving"/>
 <tile id="592" type="flagstones"/>
 <tile id="593" type="flagstones"/>
 <tile id="594" type="flagstones"/>
 <tile id="595" type="flagstones"/>
 <tile id="596" type="cave floor"/>
 <tile id="597" type="cave floor"/>
 <tile id="598" type="cave floor"/>
 <tile id="599" type="cave floor"/>
 <tile id="600" type="wall face"/>
 <tile id="601" type="wall face"/>
 <tile id="602" type="wall face"/>
 <tile id="603" type="wall face"/>
 <tile id="604" type="cliff face"/>
 <tile id="605" type="cliff face"/>
 <tile id="606" type="cliff face"/>
 <tile id="607" type="cliff face"/>
 <tile id="608" type="red roof"/>
 <tile id="609" type="red roof"/>
 <tile id="610" type="red roof"/>
 <tile id="624" type="red roof"/>
 <tile id="625" type="red roof"/>
 <tile id="626" type="red roof"/>
 <tile id="640" type="red roof"/>
 <tile id="641" type="red roof"/>
 <tile id="642" type="red roof"/>
 <tile id="611" type="blue roof"/>
 <tile id="612" type="blue roof"/>
 <tile id="613" type="blue roof"/>
 <tile id="627" type="blue roof"/>
 <tile id="628" type="blue roof"/>
 <tile id="629" type="blue roof"/>
 <tile id="643" type="blue roof"/>
 <tile id="644" type="blue roof"/>
 <tile id="645" type="blue roof"/>
 <tile id="614" type="green roof"/>
 <tile id="615" type="green roof"/>
 <tile id="616" type="green roof"/>
 <tile id="630" type="green roof"/>
 <tile id="631" type="green roof"/>
 <tile id="632" type="green roof"/>
 <tile id="646" type="green roof"/>
 <tile id="647" type="green roof"/>
 <tile id="648" type="green roof"/>
 <tile id="617" type="straw roof"/>
 <tile id="618" type="straw roof"/>
 <tile id="619" type="straw roof"/>
 <tile id="633" type="straw roof"/>
 <tile id="634" type="straw roof"/>
 <tile id="635" type="straw roof"/>
 <tile id="649" type="straw roof"/>
 <tile id="650" type="straw roof"/>
 <tile id="651" type="straw roof"/>
 <tile id="620" type="torchlight"/>
 <tile id="621" type="torchlight"/>
 <tile id="622" type="torchlight"/>
 <tile id="636" type="torchlight"/>
 <tile id="637" type="torchlight"/>
 <tile id="638" type="torchlight"/>
 <tile id="652" type="torchlight"/>
 <tile id="653" type="torchlight"/>
 <tile id="654" type="torchlight"/>
 <tile id="656" type="red gable"/>
 <tile id="657" type="red gable"/>
 <tile id="658" type="red gable"/>
 <tile id="672" type="red gable"/>
 <tile id="673" type="red gable"/>
 <tile id="674" type="red gable"/>
 <tile id="659" type="blue gable"/>
 <tile id="660" type="blue gable"/>
 <tile id="661" type="blue gable"/>
 <tile id="675" type="blue gable"/>
 <tile id="676" type="blue gable"/>
 <tile id="677" type="blue gable"/>
 <tile id="662" type="green gable"/>
 <tile id="663" type="green gable"/>
 <tile id="664" type="green gable"/>
 <tile id="678" type="green gable"/>
 <tile id="679" type="green gable"/>
 <tile id="680" type="green gable"/>
 <tile id="665" type="straw gable"/>
 <tile id="666" type="straw gable"/>
 <tile id="667" type="straw gable"/>
 <tile id="681" type="straw gable"/>
 <tile id="682" type="straw gable"/>
 <tile id="683" type="straw gable"/>
 <tile id="668" type="house front"/>
 <tile id="669" type="house front"/>
 <tile id="670" type="house front"/>
 <tile id="684" type="house front"/>
 <tile id="685" type="house front"/>
 <tile id="686" type="house front"/>
 <tile id="688" type="fountain"><animation><frame tileid="688" duration="140"/><frame tileid="690" duration="140"/><frame tileid="692" duration="140"/><frame tileid="694" duration="140"/></animation></tile>
 <tile id="689" type="fountain"><animation><frame tileid="689" duration="140"/><frame tileid="691" duration="140"/><frame tileid="693" duration="140"/><frame tileid="695" duration="140"/></animation></tile>
 <tile id="704" type="fountain"><animation><frame tileid="704" duration="140"/><frame tileid="706" duration="140"/><frame tileid="708" duration="140"/><frame tileid="710" duration="140"/></animation></tile>
 <tile id="705" type="fountain"><animation><frame tileid="705" duration="140"/><frame tileid="707" duration="140"/><frame tileid="709" duration="140"/><frame tileid="711" duration="140"/></animation></tile>
 <tile id="696" type="red stall"/>
 <tile id="697" type="red stall"/>
 <tile id="698" type="red stall"/>
 <tile id="712" type="red stall"/>
 <tile id="713" type="red stall"/>
 <tile id="714" type="red stall"/>
 <tile id="699" type="blue stall"/>
 <tile id="700" type="blue stall"/>
 <tile id="701" type="blue stall"/>
 <tile id="715" type="blue stall"/>
 <tile id="716" type="blue stall"/>
 <tile id="717" type="blue stall"/>
 <tile id="702" type="chimney"><animation><frame tileid="702" duration="260"/><frame tileid="703" duration="260"/><frame tileid="720" duration="260"/><frame tileid="721" duration="260"/></animation></tile>
 <tile id="718" type="chimney"><animation><frame tileid="718" duration="260"/><frame tileid="719" duration="260"/><frame tileid="736" duration="260"/><frame tileid="737" duration="260"/></animation></tile>
 <tile id="722" type="fence"/>
 <tile id="723" type="fence"/>
 <tile id="724" type="fence"/>
 <tile id="725" type="torch"><animation><frame tileid="725" duration="130"/><frame tileid="726" duration="130"/><frame tileid="727" duration="130"/><frame tileid="728" duration="130"/></animation></tile>
 <tile id="729" type="window"/>
 <tile id="730" type="window"/>
 <tile id="731" type="door"/>
 <tile id="732" type="barrel"/>
 <tile id="733" type="crate"/>
 <tile id="734" type="sign"/>
 <tile id="735" type="banner"/>
 <tile id="752" type="crystal"/>
 <tile id="753" type="lantern"/>
 <tile id="754" type="flowers"/>
 <tile id="755" type="flowers"/>
 <tile id="756" type="flowers"/>
 <tile id="757" type="flowers"/>
 <tile id="758" type="flowers"/>
 <tile id="759" type="flowers"/>
 <tile id="760" type="flowers"/>
 <tile id="761" type="flowers"/>
 <tile id="762" type="flowers"/>
 <tile id="763" type="flowers"/>
 <tile id="764" type="flowers"/>
 <tile id="765" type="flowers"/>
 <tile id="766" type="flowers"/>
 <tile id="767" type="flowers"/>
 <tile id="768" type="flowers"/>
 <tile id="769" type="tufts"/>
 <tile id="770" type="tufts"/>
 <tile id="771" type="tufts"/>
 <tile id="772" type="tufts"/>
 <tile id="773" type="mushroom"/>
 <tile id="774" type="mushroom"/>
 <tile id="775" type="pebbles"/>
 <tile id="776" type="pebbles"/>
 <tile id="777" type="fern"/>
 <tile id="778" type="lily"/>
 <tile id="779" type="lily"/>
 <tile id="780" type="reeds"/>
 <tile id="781" type="bones"/>
 <tile id="782" type="bones"/>
 <tile id="783" type="crack"/>
 <tile id="784" type="crack"/>
 <tile id="785" type="web"/>
 <tile id="786" type="web"/>
 <tile id="787" type="shadow"/>
 <tile id="788" type="ripples"><animation><frame tileid="788" duration="280"/><frame tileid="789" duration="280"/><frame tileid="790" duration="280"/><frame tileid="791" duration="280"/></animation></tile>
 <tile id="792" type="ripples"><animation><frame tileid="792" duration="320"/><frame tileid="793" duration="320"/><frame tileid="794" duration="320"/><frame tileid="795" duration="320"/></animation></tile>
 <tile id="796" type="ripples"><animation><frame tileid="796" duration="360"/><frame tileid="797" duration="360"/><frame tileid="798" duration="360"/><frame tileid="799" duration="360"/></animation></tile>
 <tile id="800" type="mosaic"/>
 <tile id="801" type="mosaic"/>
 <tile id="802" type="mosaic"/>
 <tile id="816" type="mosaic"/>
 <tile id="817" type="mosaic"/>
 <tile id="818" type="mosaic"/>
 <tile id="832" type="mosaic"/>
 <tile id="833" type="mosaic"/>
 <tile id="834" type="mosaic"/>
 <tile id="803" type="carpet"/>
 <tile id="804" type="carpet"/>
 <tile id="805" type="carpet"/>
 <wangsets>
  <wangset name="Lush grass" type="mixed" tile="-1">
   <wangcolor name="Lush grass" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="48" wangid="0,0,0,0,0,0,0,0"/>
   <wangtile tileid="49" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="50" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="51" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="52" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="53" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="54" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="55" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="56" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="57" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="58" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="59" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="60" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="61" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="62" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="63" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="64" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="65" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="66" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="67" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="68" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="69" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="70" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="71" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="72" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="73" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="74" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="75" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="76" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="77" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="78" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="79" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="80" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="81" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="82" wangid="1,0,0,0,0,0,1,1"/>
   <wangtile tileid="83" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="84" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="85" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="86" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="87" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="88" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="89" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="90" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="91" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="92" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="93" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="94" wangid="1,1,1,1,1,1,1,1"/>
  </wangset>
  <wangset name="Path" type="mixed" tile="-1">
   <wangcolor name="Path" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="96" wangid="0,0,0,0,0,0,0,0"/>
   <wangtile tileid="97" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="98" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="99" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="100" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="101" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="102" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="103" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="104" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="105" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="106" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="107" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="108" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="109" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="110" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="111" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="112" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="113" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="114" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="115" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="116" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="117" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="118" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="119" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="120" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="121" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="122" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="123" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="124" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="125" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="126" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="127" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="128" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="129" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="130" wangid="1,0,0,0,0,0,1,1"/>
   <wangtile tileid="131" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="132" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="133" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="134" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="135" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="136" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="137" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="138" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="139" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="140" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="141" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="142" wangid="1,1,1,1,1,1,1,1"/>
  </wangset>
  <wangset name="Field" type="mixed" tile="-1">
   <wangcolor name="Field" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="144" wangid="0,0,0,0,0,0,0,0"/>
   <wangtile tileid="145" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="146" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="147" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="148" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="149" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="150" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="151" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="152" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="153" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="154" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="155" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="156" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="157" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="158" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="159" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="160" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="161" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="162" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="163" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="164" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="165" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="166" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="167" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="168" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="169" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="170" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="171" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="172" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="173" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="174" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="175" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="176" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="177" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="178" wangid="1,0,0,0,0,0,1,1"/>
   <wangtile tileid="179" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="180" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="181" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="182" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="183" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="184" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="185" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="186" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="187" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="188" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="189" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="190" wangid="1,1,1,1,1,1,1,1"/>
  </wangset>
  <wangset name="Paving" type="mixed" tile="-1">
   <wangcolor name="Paving" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="192" wangid="0,0,0,0,0,0,0,0"/>
   <wangtile tileid="193" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="194" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="195" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="196" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="197" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="198" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="199" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="200" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="201" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="202" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="203" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="204" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="205" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="206" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="207" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="208" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="209" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="210" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="211" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="212" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="213" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="214" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="215" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="216" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="217" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="218" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="219" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="220" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="221" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="222" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="223" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="224" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="225" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="226" wangid="1,0,0,0,0,0,1,1"/>
   <wangtile tileid="227" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="228" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="229" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="230" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="231" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="232" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="233" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="234" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="235" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="236" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="237" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="238" wangid="1,1,1,1,1,1,1,1"/>
  </wangset>
  <wangset name="Water" type="mixed" tile="-1">
   <wangcolor name="Water" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="240" wangid="0,0,0,0,0,0,0,0"/>
   <wangtile tileid="244" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="248" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="252" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="256" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="260" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="264" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="268" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="272" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="276" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="280" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="284" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="288" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="292" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="296" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="300" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="304" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="308" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="312" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="316" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="320" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="324" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="328" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="332" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="336" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="340" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="344" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="348" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="352" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="356" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="360" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="364" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="368" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="372" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="376" wangid="1,0,0,0,0,0,1,1"/>
   <wangtile tileid="380" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="384" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="388" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="392" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="396" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="400" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="404" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="408" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="412" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="416" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="420" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="424" wangid="1,1,1,1,1,1,1,1"/>
  </wangset>
  <wangset name="Wall" type="mixed" tile="-1">
   <wangcolor name="Wall" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="432" wangid="0,0,0,0,0,0,0,0"/>
   <wangtile tileid="433" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="434" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="435" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="436" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="437" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="438" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="439" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="440" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="441" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="442" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="443" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="444" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="445" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="446" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="447" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="448" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="449" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="450" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="451" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="452" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="453" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="454" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="455" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="456" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="457" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="458" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="459" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="460" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="461" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="462" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="463" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="464" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="465" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="466" wangid="1,0,0,0,0,0,1,1"/>
   <wangtile tileid="467" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="468" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="469" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="470" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="471" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="472" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="473" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="474" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="475" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="476" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="477" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="478" wangid="1,1,1,1,1,1,1,1"/>
  </wangset>
  <wangset name="Cave" type="mixed" tile="-1">
   <wangcolor name="Cave" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="480" wangid="0,0,0,0,0,0,0,0"/>
   <wangtile tileid="481" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="482" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="483" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="484" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="485" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="486" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="487" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="488" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="489" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="490" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="491" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="492" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="493" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="494" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="495" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="496" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="497" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="498" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="499" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="500" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="501" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="502" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="503" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="504" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="505" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="506" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="507" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="508" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="509" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="510" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="511" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="512" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="513" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="514" wangid="1,0,0,0,0,0,1,1"/>
   <wangtile tileid="515" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="516" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="517" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="518" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="519" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="520" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="521" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="522" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="523" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="524" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="525" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="526" wangid="1,1,1,1,1,1,1,1"/>
  </wangset>
  <wangset name="Cliff" type="mixed" tile="-1">
   <wangcolor name="Cliff" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="528" wangid="0,0,0,0,0,0,0,0"/>
   <wangtile tileid="529" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="530" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="531" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="532" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="533" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="534" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="535" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="536" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="537" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="538" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="539" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="540" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="541" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="542" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="543" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="544" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="545" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="546" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="547" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="548" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="549" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="550" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="551" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="552" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="553" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="554" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="555" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="556" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="557" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="558" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="559" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="560" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="561" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="562" wangid="1,0,0,0,0,0,1,1"/>
   <wangtile tileid="563" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="564" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="565" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="566" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="567" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="568" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="569" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="570" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="571" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="572" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="573" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="574" wangid="1,1,1,1,1,1,1,1"/>
  </wangset>
 </wangsets>
</tileset>
