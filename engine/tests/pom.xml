<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.suvanto</groupId>
    <artifactId>suvanto-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>suvanto-tests</artifactId>
  <description>Tests that need several modules or real processes. Not published.</description>

  <dependencies>
    <dependency>
      <groupId>dev.suvanto</groupId>
      <artifactId>suvanto-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.suvanto</groupId>
      <artifactId>suvanto-streams</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.suvanto</groupId>
      <artifactId>suvanto-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.suvanto</groupId>
      <artifactId>suvanto-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-actor-testkit-typed_2.13</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.rocksdb</groupId>
      <artifactId>rocksdbjni</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>integration</id>
      <build>
        <plugins>
          <!-- An older Kafka client, for a class path of its own. -->
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>process-test-resources</phase>
                <goals>
                  <goal>copy</goal>
                </goals>
                <configuration>
                  <artifactItems>
                    <artifactItem>
                      <groupId>org.apache.kafka</groupId>
                      <artifactId>kafka-clients</artifactId>
                      <version>3.9.1</version>
                    </artifactItem>
                  </artifactItems>
                  <outputDirectory>${project.build.directory}/kafka-3</outputDirectory>
                  <stripVersion>true</stripVersion>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
