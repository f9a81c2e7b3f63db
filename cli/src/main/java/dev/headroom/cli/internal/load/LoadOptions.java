package dev.headroom.cli.internal.load;

import dev.headroom.cli.internal.command.ClusterQuestion.Subject;
import dev.headroom.cli.internal.command.InputOptions;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.load.Load;
import dev.headroom.estimator.load.ResizedCluster;
import dev.headroom.estimator.load.ScaleScope;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Other sizes for the running workloads, before a question is asked. */
public final class LoadOptions implements InputOptions {
  @Option(
      names = "--hpa",
      paramLabel = "min|max",
      order = 50,
      description = "First take each workload with an HPA or a ScaledObject to that bound.")
  Load.@Nullable Bound bound;

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      order = 51,
      description = "First multiply the other running workloads' replicas, rounding up.")
  @Nullable Double factor;

  @Option(
      names = "--replicas",
      paramLabel = "NAMESPACE/NAME=N",
      split = ",",
      hideParamSyntax = true,
      order = 52,
      description = "First give a running workload this size. Repeatable.")
  Map<String, Integer> replicas = new LinkedHashMap<>();

  @Mixin final ScopeOptions only = new ScopeOptions();

  private final Set<String> unsimulated = new LinkedHashSet<>();
  private @Nullable ResizedCluster resized;

  /** Returns the subject with its workloads resized, and their new pods pending. */
  public Subject applyTo(Subject subject, Consumer<String> warned) {
    Load load = load();
    if (!isGiven()) {
      return subject;
    }
    ResizedCluster result = load.applyTo(subject.cluster(), subject.workloads());
    resized = result;
    result.warnings().forEach(warned);
    unsimulated.addAll(result.unsimulated());
    Set<List<Object>> seen = new HashSet<>();
    result.newPods().stream()
        .filter(pod -> seen.add(Refusals.workloadOf(pod)))
        .forEach(pod -> unsimulated.addAll(subject.checker().warnings(pod)));
    return new Subject(
        result.cluster(),
        result.workloads(),
        Headroom.of(result.cluster(), subject.checker()),
        subject.checker());
  }

  public boolean isGiven() {
    return bound != null || factor != null || !replicas.isEmpty();
  }

  private Load load() {
    Load.Builder load = Load.builder();
    ScaleScope scope = only.scope();
    if (factor == null && !scope.equals(ScaleScope.ALL)) {
      throw new UsageException(
          "--scale-only, --scale-only-autoscaled and --scale-except need --scale");
    }
    try {
      Optional.ofNullable(bound).ifPresent(load::autoscalersAt);
      Optional.ofNullable(factor).ifPresent(value -> load.scale(value, scope));
      replicas.forEach(load::replicas);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--scale or --replicas: " + e.getMessage());
    }
    return load.build();
  }

  /** Returns the pods that {@link #applyTo} has made. */
  public List<Pod> newPods() {
    return resized == null ? List.of() : resized.newPods();
  }

  /** Returns an answer that also says what was resized. */
  public Report qualify(Report answer) {
    return resized == null ? answer : new ResizedReport(answer, resized);
  }

  @Override
  public Collection<String> unsimulated() {
    return unsimulated;
  }
}
