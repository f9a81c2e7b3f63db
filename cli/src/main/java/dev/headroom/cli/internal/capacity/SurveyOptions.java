package dev.headroom.cli.internal.capacity;

import dev.headroom.cli.internal.command.DrainOptions;
import dev.headroom.cli.internal.command.GroupOptions;
import dev.headroom.cli.internal.command.InputOptions;
import dev.headroom.cli.internal.command.Inputs;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Cluster;
import dev.headroom.estimator.capacity.CapacityReport;
import dev.headroom.estimator.capacity.CapacityReporter;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.predicates.PredicateChecker;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a cluster is surveyed, whether once or again and again. */
public final class SurveyOptions implements InputOptions {
  @Option(
      names = "--pool-label",
      paramLabel = "KEY",
      order = 8,
      description =
          "The label that names a node's pool. Default: the provider's, or one such as pool.")
  @Nullable String poolLabel;

  @Mixin final DrainOptions rules = new DrainOptions();
  @Mixin final GroupOptions groups = new GroupOptions();

  private List<String> unsimulated = List.of();

  /** Lets the node groups and catalogues serve more than one survey. */
  public void keep(Inputs files) throws IOException {
    groups.keep(files);
  }

  public CapacityReport survey(
      Cluster cluster,
      PredicateChecker checker,
      Inputs files,
      Instant now,
      Consumer<String> warned) {
    CapacityReporter reporter = new CapacityReporter(checker);
    String label = poolLabel;
    if (label != null) {
      // All nodes would pass for one pool, and a full one would hide among them.
      if (cluster.nodes().stream().noneMatch(node -> node.labels().containsKey(label))) {
        throw new UsageException("--pool-label: no node has the label " + label);
      }
      reporter = reporter.withPoolLabel(label);
    }
    ScaleDownRequest.Builder request =
        rules
            .request()
            .now(now)
            .pendingPods(cluster.pendingPods())
            .groups(groups.read(cluster, files, warned));
    CapacityReport report =
        reporter.report(cluster, request.build()).withUnsimulated(groups.unsimulated());
    report.warnings().forEach(warned);
    unsimulated = report.unsimulated();
    return report;
  }

  @Override
  public List<String> unsimulated() {
    return unsimulated;
  }
}
