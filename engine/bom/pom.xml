<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries would be forced on whoever imports it. -->
  <groupId>dev.suvanto</groupId>
  <artifactId>suvanto-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>One version for all of Suvanto's modules.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.suvanto</groupId>
        <artifactId>suvanto-persistence</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.suvanto</groupId>
        <artifactId>suvanto-actors</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.suvanto</groupId>
        <artifactId>suvanto-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.suvanto</groupId>
        <artifactId>suvanto-streams</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.suvanto</groupId>
        <artifactId>suvanto-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.suvanto</groupId>
        <artifactId>suvanto-sql</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.suvanto</groupId>
        <artifactId>suvanto-mirror</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.suvanto</groupId>
        <artifactId>suvanto-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.suvanto</groupId>
        <artifactId>suvanto-server</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <!-- "mvn spotless:apply" needs every module to know the plugin's name. -->
  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
