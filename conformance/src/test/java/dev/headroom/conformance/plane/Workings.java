package dev.headroom.conformance.plane;

import static dev.headroom.conformance.plane.Manifests.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * A cluster that runs by itself: a plain kube-scheduler, and kube-controller-manager with its
 * workload, budget and quota controllers. While a test waits, bound pods become ready and deleted
 * ones go, as under kubelets.
 */
public final class Workings implements AutoCloseable {
  /** Longer than the scheduler's back-off. */
  private static final Duration QUIET = Duration.ofSeconds(2);

  private final ApiServer api;
  private final Program scheduler;
  private final Program controllers;

  Workings(ControlPlane plane) {
    api = plane.api();
    String configuration =
        """
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: KubeSchedulerConfiguration
        clientConnection: {kubeconfig: '%s', qps: 1000, burst: 1000}
        leaderElection: {leaderElect: false}
        podMaxBackoffSeconds: 1
        """
            .formatted(plane.kubeconfig());
    scheduler =
        plane.run(
            "kube-scheduler",
            "--config=" + plane.write("plain-scheduler.yaml", configuration),
            "--secure-port=0");
    controllers =
        plane.run(
            "kube-controller-manager",
            "--kubeconfig=" + plane.kubeconfig(),
            "--controllers=deployment,replicaset,statefulset,daemonset,disruption,resourcequota",
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=1000",
            "--kube-api-burst=1000");
  }

  /**
   * Waits until the pods have stopped changing, in a state that passes a test.
   *
   * @param test is given all pods each time that they are looked at, and may act on them
   */
  public void awaitRest(String what, Predicate<List<ObjectNode>> test) {
    List<ObjectNode> seen = new ArrayList<>();
    AtomicLong changedAt = new AtomicLong(System.nanoTime());
    controllers.await(
        what,
        () -> {
          List<ObjectNode> pods = api.list(Kind.POD);
          if (!pods.equals(seen)) {
            seen.clear();
            seen.addAll(pods);
            changedAt.set(System.nanoTime());
          }
          pods.forEach(this::tend);
          return test.test(pods) && System.nanoTime() - changedAt.get() > QUIET.toNanos();
        });
  }

  private void tend(ObjectNode pod) {
    if (pod.get("metadata").has("deletionTimestamp")) {
      api.delete(pod);
    } else if (Scheduler.isBound(pod) && !isRunning(pod)) {
      api.patchStatus(pod, yaml("{phase: Running, conditions: [{type: Ready, status: 'True'}]}"));
    }
  }

  public static boolean isRunning(JsonNode pod) {
    return pod.at("/status/phase").asText().equals("Running");
  }

  @Override
  public void close() {
    scheduler.close();
    controllers.close();
  }
}
