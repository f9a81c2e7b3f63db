package dev.headroom.examples.autoscaler;

import dev.headroom.core.NodeGroup;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.ClusterWatch;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.kubernetes.LiveCluster;
import dev.headroom.predicates.PredicateChecker;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Runs the autoscaler after each change to a cluster, until it is interrupted. */
public final class Main {
  private Main() {}

  /** Takes a kubeconfig and a file of node groups. It adds and removes that cluster's nodes. */
  public static void main(String[] args) throws InterruptedException {
    if (args.length != 2) {
      throw new IllegalArgumentException("give a kubeconfig and a file of node groups");
    }
    List<NodeGroup> groups =
        KubernetesReader.readNodeGroups(List.of(Input.of(Path.of(args[1]))), System.err::println);
    ClusterMirror mirror = new ClusterMirror();
    Semaphore changes = new Semaphore(0);
    mirror.addListener(changes::release);

    try (KubernetesClient client =
            new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(new File(args[0])))
                .build();
        LiveCluster live = LiveCluster.connect(Path.of(args[0]), null);
        ClusterWatch watch = ClusterWatch.startWithAllKinds(live, mirror)) {
      Autoscaler autoscaler = new Autoscaler(new Cloud(client), groups);
      while (true) {
        // Time changes answers too: a node that does not start is given up on.
        changes.tryAcquire(10, TimeUnit.SECONDS);
        // Pods come in bursts, and a plan for a whole burst is cheaper.
        Thread.sleep(500);
        changes.drainPermits();
        try {
          if (watch.status().current()) {
            autoscaler.step(mirror.branch(PredicateChecker.standard()));
          }
        } catch (KubernetesClientException e) {
          System.err.println("The next step starts afresh, after: " + e.getMessage());
        }
      }
    }
  }
}
