<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="trees" tilewidth="64" tileheight="96" tilecount="16" columns="16">
 <tileoffset x="-16" y="0"/>
 <image source="trees.png" width="1024" height="96"/>
 <tile id="0" type="oak"/>
 <tile id="1" type="oak"/>
 <tile id="2" type="oak"/>
 <tile id="3" type="apple tree"/>
 <tile id="4" type="autumn tree"/>
 <tile id="5" type="cherry tree"/>
 <tile id="6" type="pine"/>
 <tile id="7" type="pine"/>
 <tile id="8" type="pine"/>
 <tile id="9" type="bush"/>
 <tile id="10" type="bush"/>
 <tile id="11" type="boulder"/>
 <tile id="12" type="gravestone"/>
 <tile id="13" type="gravestone"/>
 <tile id="14" type="pillar"/>
 <tile id="15" type="barrel"/>
</tileset>
