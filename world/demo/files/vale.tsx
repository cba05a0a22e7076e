<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="vale" tilewidth="32" tileheight="32" tilecount="48" columns="16">
 <image source="vale.png" width="512" height="96"/>
</tileset>
