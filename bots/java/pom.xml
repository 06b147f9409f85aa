<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds the client and then the bot. The bot's own dependencies go into bot/pom.xml. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>bot</groupId>
  <artifactId>project</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <modules>
    <module>../../clients/java</module>
    <module>bot</module>
  </modules>
</project>
