package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.Progress;
import dev.headroom.cli.internal.Terminal;
import dev.headroom.core.Cluster;
import dev.headroom.core.Workload;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.kubernetes.Manifests;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Mixin;

/** A question about one cluster. */
abstract class ClusterQuestion extends Question {
  final Inputs files;

  @Mixin final ClusterOptions source = new ClusterOptions();
  @Mixin final SchedulerOptions scheduler = new SchedulerOptions();

  ClusterQuestion(Terminal terminal) {
    super(terminal);
    files = new Inputs(terminal);
  }

  /** A cluster, ready to be asked about some workloads. */
  record Subject(
      Cluster cluster,
      List<Workload> workloads,
      ClusterSnapshot snapshot,
      PredicateChecker checker) {}

  /** Reads the cluster and any workloads, and keeps their warnings. */
  final Subject load(List<Path> workloadPaths, Progress progress) throws IOException {
    PredicateChecker checker = scheduler.checker(files, warnings::add);
    List<Input> manifests = files.of(workloadPaths);
    Cluster present = source.read(files, progress, KubernetesReader::readCluster);
    Manifests read =
        manifests.isEmpty()
            ? new Manifests(List.of(), present)
            : KubernetesReader.readWorkloads(present, manifests, source.namespace());
    Cluster cluster = Quotas.withUsage(read.cluster());
    warnings.addAll(cluster.warnings());
    progress.show("Simulating");
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(cluster);
    warnings.addAll(checker.warnings(snapshot));
    return new Subject(cluster, read.workloads(), snapshot, checker);
  }
}
