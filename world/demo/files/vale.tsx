<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="vale" tilewidth="32" tileheight="32" tilecount="7" columns="0">
 <tile id="0" type="grass"/>
 <tile id="1" type="road"/>
 <tile id="2" type="floor"/>
 <tile id="3" type="wall"/>
 <tile id="4" type="tree"/>
 <tile id="5" type="water"/>
 <tile id="6" type="stone"/>
</tileset>
