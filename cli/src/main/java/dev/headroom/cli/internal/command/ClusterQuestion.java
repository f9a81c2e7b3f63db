package dev.headroom.cli.internal.command;

import static java.util.Objects.requireNonNull;

import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.kubernetes.Manifests;
import dev.headroom.kubernetes.PlannedCluster;
import dev.headroom.kubernetes.VersionChoice;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** A question about one cluster. */
public abstract class ClusterQuestion extends Question {
  public final Inputs files;

  @Mixin final ClusterOptions source = new ClusterOptions();
  @Mixin public final SchedulerOptions scheduler = new SchedulerOptions();
  @Mixin final KindOptions kinds = new KindOptions();

  private final List<String> overQuota = new ArrayList<>();
  private @Nullable Subject loaded;

  public ClusterQuestion(Terminal terminal) {
    super(terminal);
    files = new Inputs(terminal);
  }

  /** A cluster, ready to be asked about some workloads. */
  public record Subject(
      Cluster cluster, List<Workload> workloads, Headroom headroom, PredicateChecker checker) {
    public Subject with(UnaryOperator<PredicateChecker> change) {
      return new Subject(cluster, workloads, headroom, change.apply(checker));
    }

    public ClusterSnapshot snapshot() {
      return headroom.snapshot();
    }
  }

  /** Reads the cluster and any workloads, and keeps their warnings. */
  public final Subject load(List<Path> workloadPaths, Progress progress) throws IOException {
    PredicateChecker checker = scheduler.checker(files, warnings::add);
    List<Input> manifests = files.of(workloadPaths);
    List<Input> table = files.of(kinds.paths);
    VersionChoice choice = scheduler.choice();
    Cluster present =
        source.read(files, progress, inputs -> KubernetesReader.readCluster(inputs, choice));
    Manifests read =
        manifests.isEmpty()
            ? new Manifests(List.of(), present)
            : readManifests(present, manifests, source.namespace(), table);
    Cluster cluster = read.cluster();
    warnings.addAll(cluster.warnings());
    progress.show("Simulating");
    Headroom headroom = Headroom.of(cluster, checker);
    warnings.addAll(checker.warnings(headroom.snapshot()));
    loaded = new Subject(cluster, read.workloads(), headroom, checker);
    if (read.workloads().isEmpty() && !manifests.isEmpty() && isAboutWorkloadsAlone()) {
      throw new NoWorkloads();
    }
    return loaded;
  }

  /** Notes the replicas that a quota refuses, before a plan gives them room all the same. */
  protected final void checkQuotas(Subject subject) {
    overQuota.addAll(Quotas.warnings(subject.snapshot(), subject.workloads()));
  }

  /** Lets the cluster and some more paths be read again, by {@link #savePlanned}. */
  protected final void keepInputs(List<Path> more, Progress progress) throws IOException {
    files.keep(more);
    // What is kept of a live cluster depends on the plugins.
    scheduler.checker(files, warnings::add);
    source.keep(files, scheduler.choice(), progress);
  }

  /** Saves the cluster that was loaded as a plan would leave it. */
  protected final void savePlanned(
      ScaleUpPlan plan, List<Path> manifests, List<Path> groups, Path file, Progress progress)
      throws IOException {
    Subject subject = requireNonNull(loaded);
    Manifests read = new Manifests(subject.workloads(), subject.cluster());
    try {
      warnings.addAll(
          source.read(
              files,
              progress,
              cluster ->
                  new PlannedCluster(
                          cluster,
                          files.of(manifests),
                          source.namespace(),
                          files.of(groups),
                          read,
                          plan)
                      .save(file)));
    } catch (IOException e) {
      throw new IOException("cannot write " + file + ": " + e, e);
    }
  }

  /** Reads the workloads of {@code -f}, as extra copies of any that run. */
  protected Manifests readManifests(
      Cluster cluster, List<Input> inputs, String namespace, List<Input> table) {
    return KubernetesReader.readWorkloads(cluster, inputs, namespace, table);
  }

  /** Returns {@code -n}, or else the namespace of the live cluster that has been read. */
  protected final String namespace() {
    return source.namespace();
  }

  protected final boolean isNamespaceGiven() {
    return source.namespace != null;
  }

  private boolean isAboutWorkloadsAlone() {
    return requireNonNull(spec).findOption("-f").required();
  }

  @Override
  protected final Set<String> unsimulated() {
    Set<String> all = super.unsimulated();
    if (loaded == null) {
      return all;
    }
    PredicateChecker checker = loaded.checker();
    all.addAll(overQuota);
    all.addAll(KubernetesReader.unsimulated(loaded.cluster()));
    for (Workload workload : loaded.workloads()) {
      // A plan has already said the same of the first replica.
      Pod first = workload.replicas() > 0 ? workload.pods().get(0) : workload.template();
      List<String> said = checker.warnings(first);
      all.addAll(warnings.containsAll(said) ? said : checker.warnings(workload.template()));
    }
    // The engine warns of the cluster's own pods only if it had to place them. A gated one is set
    // aside, as the scheduler does.
    for (Pod pod : loaded.cluster().pods()) {
      if (!pod.spec().unsimulated().contains("scheduling gates")) {
        checker.warnings(pod).stream().filter(warnings::contains).forEach(all::add);
      }
    }
    return all;
  }
}
