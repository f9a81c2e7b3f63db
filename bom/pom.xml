<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.headroom</groupId>
    <artifactId>headroom-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>headroom-bom</artifactId>
  <packaging>pom</packaging>
  <description>Keeps an embedder's Headroom libraries at one version.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.headroom</groupId>
        <artifactId>headroom-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headroom</groupId>
        <artifactId>headroom-snapshot</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headroom</groupId>
        <artifactId>headroom-predicates</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headroom</groupId>
        <artifactId>headroom-estimator</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headroom</groupId>
        <artifactId>headroom-solver</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headroom</groupId>
        <artifactId>headroom-devices</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headroom</groupId>
        <artifactId>headroom-kubernetes</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headroom</groupId>
        <artifactId>headroom-service</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headroom</groupId>
        <artifactId>headroom-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- Drops the parent, whose third-party versions must not become the embedder's. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.8.0</version>
        <configuration>
          <flattenMode>bom</flattenMode>
          <outputDirectory>${project.build.directory}</outputDirectory>
          <pomElements>
            <dependencies>remove</dependencies>
            <properties>remove</properties>
          </pomElements>
        </configuration>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
