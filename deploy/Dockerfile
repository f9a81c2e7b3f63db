# From the project's root: docker build -f deploy/Dockerfile -t headroom:0.1.0 .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn -B -ntp -Dquick -DskipTests -pl cli -am package

FROM eclipse-temurin:17-jre
COPY --from=build /src/cli/target/headroom.jar /opt/headroom/headroom.jar
USER 65532:65532
EXPOSE 10352 10351 8080
# G1 is named because the JVM picks a collector with long pauses in a small container.
ENTRYPOINT ["java", "-XX:+UseG1GC", "-XX:MaxRAMPercentage=70", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/headroom/headroom.jar"]
CMD ["serve", "--help"]
