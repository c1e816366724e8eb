<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds the library and the examples together, so that examples/run needs nothing installed. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.pqhttp</groupId>
  <artifactId>with-library</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <modules>
    <module>../pom.xml</module>
    <module>pom.xml</module>
  </modules>

  <!-- Each project writes the class path in turn, and the examples' has to be the last. -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
