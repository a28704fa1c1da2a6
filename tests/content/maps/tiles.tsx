<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="5" columns="5">
 <image source="tiles.png" width="80" height="16"/>
 <tile id="2" type="mud"/>
 <tile id="3" class="Reeds">
  <properties>
   <property name="terrain" value="water"/>
  </properties>
 </tile>
 <tile id="4" type="spawn">
  <properties>
   <property name="unit" value="guard"/>
   <property name="team" type="int" value="1"/>
  </properties>
 </tile>
</tileset>
