package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Workload;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.scaleup.GroupGrowth;
import dev.headroom.estimator.scaleup.GrownReplicas;
import dev.headroom.snapshot.ClusterView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many more replicas of each workload fit, each taken alone.
 *
 * @param all whether to give node-by-node detail for every workload
 */
record FitReport(List<Fit> fits, ClusterView cluster, boolean all) implements Report {
  private static final int DETAILED_WORKLOADS = 10;

  record Fit(Workload workload, ReplicaEstimate estimate, @Nullable GrownReplicas grown) {
    boolean isEnough() {
      return estimate.replicas() >= workload.replicas();
    }

    @Nullable String stoppedBy() {
      return estimate.stoppedBy().map(Refusals::describe).orElse(null);
    }

    String constraint() {
      String sizes = sizeLimits();
      return sizes != null && stoppedBy() == null && estimate.quota().isEmpty()
          ? sizes
          : Refusals.binding(stoppedBy(), estimate.quota(), estimate.reasons());
    }

    @Nullable String sizeLimits() {
      return grown == null ? null : Growths.describe(grown.stoppedBy());
    }

    List<GroupGrowth> groups() {
      return grown == null ? List.of() : grown.groups();
    }

    int newNodes() {
      return groups().stream().mapToInt(GroupGrowth::newNodes).sum();
    }
  }

  @Override
  public boolean passes() {
    return fits.stream().allMatch(Fit::isEnough);
  }

  @Override
  public Fields fields() {
    return new Fields().list("workloads", fits, FitReport::fields);
  }

  private static Fields fields(Fit fit) {
    Fields fields =
        new Fields()
            .put("name", fit.workload.id())
            .put("replicas", fit.estimate.replicas())
            .put("wanted", fit.workload.replicas())
            .put("nodes", fit.estimate.nodes())
            .put("reasons", fit.estimate.reasons())
            .put("quota", fit.estimate.quota().map(Refusals::fields).orElse(null))
            .put("stoppedBy", fit.stoppedBy());
    return fit.grown == null
        ? fields
        : fields
            .put("newNodes", fit.newNodes())
            .list("groups", fit.groups(), Growths::fields)
            .put("growthLimitedBy", fit.sizeLimits());
  }

  @Override
  public Page page() {
    List<Fit> tightestFirst = tightestFirst();
    List<Table> tables = new ArrayList<>();
    if (fits.size() > 1) {
      tables.add(summary());
    }
    for (Fit fit :
        all ? tightestFirst : tightestFirst.stream().limit(DETAILED_WORKLOADS).toList()) {
      String name = fit.workload.id();
      tables.add(Growths.table("Growth for " + name, fit.groups()));
      tables.add(
          Refusals.table(
              "Why the next replica of " + name + " is refused",
              fit.estimate.reasons(),
              cluster.nodeCount() + fit.newNodes()));
      NodeChanges nodes = new NodeChanges(cluster);
      nodes.showResourcesOf(fit.workload.template().spec().requests());
      fit.estimate.nodes().forEach((node, n) -> nodes.addPods(node, fit.workload.template(), n));
      tables.add(
          nodes.table(
              fit.estimate.replicas() == 0 ? "Nodes now" : "Nodes, once filled with " + name));
    }
    Fit tightest = tightestFirst.get(0);
    String of = fits.size() > 1 ? ", for " + tightest.workload.id() : "";
    return new Page(answer(), List.of(Refusals.note(tightest.constraint() + of)), tables);
  }

  Table summary() {
    return Table.of(
        "Each workload alone",
        List.of("Workload", "Fit", "Wanted", "Limited by"),
        tightestFirst(),
        fit ->
            List.of(
                Cell.text(fit.workload.id()),
                Cell.count(fit.estimate.replicas()),
                Cell.count(fit.workload.replicas()),
                Cell.text(fit.constraint())));
  }

  private List<Fit> tightestFirst() {
    return fits.stream()
        .sorted(
            Comparator.comparingDouble(
                fit -> (double) fit.estimate.replicas() / fit.workload.replicas()))
        .toList();
  }

  private String answer() {
    if (fits.size() > 1) {
      long lacking = fits.stream().filter(fit -> !fit.isEnough()).count();
      String workloads = Words.count(fits.size(), "workload");
      return lacking == 0
          ? "Each of the " + workloads + " fits, taken alone."
          : "There is no room for " + Words.number(lacking) + " of the " + workloads + ".";
    }
    Fit fit = fits.get(0);
    int replicas = fit.estimate.replicas();
    return (fit.stoppedBy() == null ? "" : "At least ")
        + Words.count(replicas, "more replica")
        + " of "
        + fit.workload.id()
        + (replicas == 1 ? " fits" : " fit")
        + (fit.newNodes() == 0 ? "" : ", with " + Words.count(fit.newNodes(), "new node"))
        + "; it asks for "
        + Words.number(fit.workload.replicas())
        + ".";
  }
}
