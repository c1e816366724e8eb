<?xml version="1.0" encoding="UTF-8"?>
<!-- The FIPS jar: the ordinary one's classes, with the library of crt-native/fips/build in place of all others. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>fips</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>${project.build.outputDirectory}</directory>
      <outputDirectory>.</outputDirectory>
      <excludes>
        <exclude>META-INF/native/**</exclude>
        <exclude>META-INF/licenses/**</exclude>
      </excludes>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}/fips/main</directory>
      <outputDirectory>.</outputDirectory>
    </fileSet>
  </fileSets>
</assembly>
