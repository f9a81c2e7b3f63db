package dev.headroom.conformance.plane;

import static dev.headroom.conformance.plane.Manifests.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A running kube-scheduler. It binds only the pods that its methods are given. */
public final class Scheduler implements AutoCloseable {
  /** A workload whose name starts with this has its pods bound, as in any cluster. */
  public static final String BIND = Extender.BIND;

  private static final Pattern SCORE =
      Pattern.compile(
          "\"Plugin scored node for pod\".* pod=\"(\\S+)\" plugin=\"(\\w+)\" node=\"(\\S+)\" score=(\\d+)");
  private static final AtomicInteger SERIAL = new AtomicInteger();

  private final ApiServer api;
  private final Extender extender = new Extender();
  private final Program program;

  Scheduler(ControlPlane plane, ObjectNode profile) {
    api = plane.api();
    ObjectNode withoutPreemption = profile.deepCopy();
    withoutPreemption
        .withObjectProperty("plugins")
        .putIfAbsent("postFilter", yaml("{disabled: [{name: '*'}]}"));
    // It fills its caches first, and schedules nothing until this lease is out of its way.
    ObjectNode lease =
        api.create(
            yaml(
                """
                apiVersion: coordination.k8s.io/v1
                kind: Lease
                metadata: {name: scheduler-%d, namespace: kube-system}
                spec: {holderIdentity: test, leaseDurationSeconds: 7200}
                """,
                SERIAL.incrementAndGet()));
    String configuration =
        """
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: KubeSchedulerConfiguration
        clientConnection: {kubeconfig: '%s', qps: 5000, burst: 5000}
        leaderElection: {resourceName: %s, leaseDuration: 2h, renewDeadline: 1h, retryPeriod: 200ms}
        percentageOfNodesToScore: 100
        profiles: [%s]
        extenders: [%s]
        """
            .formatted(
                plane.kubeconfig(),
                Manifests.name(lease),
                withoutPreemption,
                extender.configuration());
    program =
        plane.run(
            "kube-scheduler",
            "--config=" + plane.write("scheduler.yaml", configuration),
            "--secure-port=0",
            "--vmodule=schedule_one=10,eventhandlers=3,assume_cache=10");
    awaitVolumeCaches();
    api.delete(lease);
  }

  /**
   * kube-scheduler waits for its other caches, but not for the copies that VolumeBinding keeps of
   * claims and volumes. A pod whose claim is not there yet fails with an error, and an error takes
   * away a pod's nomination for good, which frees the room that it held.
   */
  private void awaitVolumeCaches() {
    List<String> entries =
        Stream.concat(
                api.list(Kind.CLAIM).stream().map(Scheduler::id),
                api.list(Kind.VOLUME).stream().map(Manifests::name))
            .map(key -> "cacheKey=\"" + key + "\"")
            .toList();
    program.await(
        "every claim and volume to be cached",
        () -> entries.stream().allMatch(program.log()::contains));
  }

  /** Returns what the filters make of a pod, and leaves the cluster as it was. */
  public Ruling rule(ObjectNode pod) {
    ObjectNode probe = submit(pod, "probe-");
    Ruling ruling = ruling(probe);
    api.delete(probe);
    return ruling;
  }

  /** Waits for the verdict on a pod that is in the cluster. A bound pod has no reasons. */
  public Ruling ruling(JsonNode pod) {
    Optional<String> refusal = refusal(decision(pod));
    Set<String> passed = extender.passed(Manifests.name(pod));
    return refusal.map(text -> Ruling.parse(passed, text)).orElse(new Ruling(passed, Map.of(), ""));
  }

  /**
   * Returns the filters' ruling on a pod, with the {@code candidates} for preemption: by node, the
   * victims' UIDs and the budget violations. Nobody is evicted.
   */
  public ObjectNode candidates(ObjectNode pod) {
    ObjectNode probe = submit(pod, "probe-");
    ObjectNode found = Manifests.JSON.valueToTree(ruling(probe));
    api.delete(probe);
    return found.set("candidates", extender.candidates(Manifests.name(probe)));
  }

  /** Adds a copy of a pod under a new name, and returns it once it is bound or refused for good. */
  public ObjectNode schedule(ObjectNode pod) {
    return submit(pod, BIND);
  }

  /** Returns how many copies of a pod are bound, one after another, and then deletes them. */
  public int replicas(ObjectNode pod) {
    Deque<ObjectNode> copies = new ArrayDeque<>();
    do {
      copies.push(schedule(pod));
    } while (isBound(copies.peek()));
    delete(copies);
    return copies.size() - 1;
  }

  /** Deletes pods, and returns once the scheduler has taken them out of its cache. */
  public void delete(Collection<ObjectNode> pods) {
    pods.forEach(api::delete);
    // Events about bound pods are handled in order, so a later one shows that these are done.
    String name = "marker-" + SERIAL.incrementAndGet();
    ObjectNode marker =
        yaml(
            """
      apiVersion: v1
      kind: Pod
      metadata: {name: %s, namespace: default}
      spec: {nodeName: nowhere, containers: [{name: main, image: app}]}
      """,
            name);
    api.create(marker);
    program.await("the event for " + name, () -> program.log().contains("/" + name + "\""));
    api.delete(marker);
  }

  private ObjectNode decision(JsonNode pod) {
    AtomicReference<ObjectNode> latest = new AtomicReference<>();
    program.await(
        "a verdict on " + Manifests.name(pod),
        () -> {
          latest.set(api.get(pod));
          return isBound(latest.get()) || refusal(latest.get()).isPresent();
        });
    return latest.get();
  }

  /**
   * Returns the weighted scores that a scheduled pod was given, by node and plugin. There are none
   * unless two nodes were feasible.
   */
  public Map<String, Map<String, Long>> scores(JsonNode pod) {
    String id = id(pod);
    Map<String, Map<String, Long>> scores = new TreeMap<>();
    program
        .log()
        .lines()
        .filter(line -> line.contains("\"" + id + "\""))
        .map(SCORE::matcher)
        .filter(Matcher::find)
        .forEach(
            line ->
                scores
                    .computeIfAbsent(line.group(3), node -> new TreeMap<>())
                    .put(line.group(2), Long.valueOf(line.group(4))));
    return scores;
  }

  public static boolean isBound(JsonNode pod) {
    return pod.path("spec").has("nodeName");
  }

  private ObjectNode submit(ObjectNode pod, String prefix) {
    ObjectNode decided =
        decision(api.create(Manifests.renamed(pod, prefix + SERIAL.incrementAndGet())));
    // A refused pod is retried when room is freed, which its own deletion may be too late to stop.
    extender.refuse(Manifests.name(decided));
    return decided;
  }

  private static String id(JsonNode object) {
    return object.at("/metadata/namespace").asText() + "/" + Manifests.name(object);
  }

  private static Optional<String> refusal(JsonNode pod) {
    for (JsonNode condition : pod.at("/status/conditions")) {
      if (condition.path("type").asText().equals("PodScheduled")
          && condition.path("status").asText().equals("False")) {
        return Optional.of(condition.path("message").asText());
      }
    }
    return Optional.empty();
  }

  @Override
  public void close() {
    program.close();
    extender.close();
  }
}
