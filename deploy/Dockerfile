# From the project's root: docker build -f deploy/Dockerfile -t headroom:0.2.0 .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn -B -ntp -Dquick -DskipTests -pl cli -am package

FROM eclipse-temurin:17-jre
COPY --from=build /src/cli/target/headroom.jar /opt/headroom/headroom.jar
COPY deploy/headroom deploy/karmada-scheduler-estimator /bin/
USER 65532:65532
EXPOSE 10352 10351 8080
ENTRYPOINT ["/bin/headroom"]
CMD ["serve", "--help"]
