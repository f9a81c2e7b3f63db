package dev.headroom.examples.racks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Headroom;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.kubernetes.Manifests;
import dev.headroom.kubernetes.SchedulerConfiguration;
import dev.headroom.kubernetes.VersionChoice;
import dev.headroom.predicates.PluginFactory;
import dev.headroom.predicates.PredicateChecker;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.ServiceLoader;

/** Loads the plugin as the command line does, and says where each workload's replicas fit. */
public final class Main {
  private Main() {}

  /** Takes a folder with {@code scheduler.yaml}, {@code cluster.yaml} and {@code web.yaml}. */
  public static void main(String[] args) {
    Path folder = Path.of(args.length == 0 ? "." : args[0]);
    SchedulerConfiguration configuration =
        SchedulerConfiguration.read(
            Input.of(folder.resolve("scheduler.yaml")),
            InstantSource.system(),
            ServiceLoader.load(PluginFactory.class));
    if (!configuration.unsimulated().isEmpty()) {
      throw new IllegalStateException(String.join("\n", configuration.unsimulated()));
    }
    PredicateChecker checker = configuration.checker();
    Cluster cluster =
        KubernetesReader.readCluster(
            List.of(Input.of(folder.resolve("cluster.yaml"))),
            VersionChoice.DETECTED.withPluginsOf(checker));
    Manifests manifests = KubernetesReader.readWorkloads(cluster, folder.resolve("web.yaml"));
    Headroom headroom = Headroom.of(manifests.cluster(), checker);
    for (Workload workload : manifests.workloads()) {
      System.out.println(workload.id() + " fits on " + headroom.fit(workload.template()).nodes());
    }
  }
}
