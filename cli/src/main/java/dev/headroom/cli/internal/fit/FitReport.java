package dev.headroom.cli.internal.fit;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Growths;
import dev.headroom.cli.internal.report.NodeChanges;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Victims;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.scaleup.GroupGrowth;
import dev.headroom.estimator.scaleup.GrownReplicas;
import dev.headroom.predicates.Reasons;
import dev.headroom.snapshot.ClusterView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How many more replicas of each workload fit, each taken alone.
 *
 * @param all whether to give node-by-node detail for every workload
 * @param helped whether more would fit by a preemption that was not allowed; it is slow to ask
 */
record FitReport(List<Fit> fits, ClusterView cluster, boolean all, Predicate<Fit> helped)
    implements Report {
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

    /** Returns the preemptions that the replicas it asks for take. */
    List<Preemption> costOfWanted() {
      return estimate.preemptions().stream()
          .filter(each -> each.placedBefore() < workload.replicas())
          .toList();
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
            .put("binding", Reasons.of(fit.estimate.reasons()).binding())
            .put("quota", fit.estimate.quota().map(Refusals::fields).orElse(null))
            .put("stoppedBy", fit.stoppedBy());
    List<Preemption> preemptions = fit.estimate.preemptions();
    if (!preemptions.isEmpty()) {
      fields
          .put("withoutPreemption", preemptions.get(0).placedBefore())
          .list(
              "preemptions",
              preemptions,
              each ->
                  new Fields()
                      .put("replica", each.placedBefore() + 1)
                      .putAll(Victims.fields(each)));
    }
    return fit.grown == null
        ? fields
        : fields
            .put("newNodes", fit.newNodes())
            .put("groups", Growths.fields(fit.groups()))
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
          Victims.table(
              "Victims of " + name,
              "Replica",
              fit.estimate.preemptions(),
              each -> Cell.count(each.placedBefore() + 1L)));
      tables.add(
          Refusals.table(
              "Why the next replica of " + name + " is refused",
              fit.estimate.reasons(),
              cluster.nodeCount() + fit.newNodes()));
      NodeChanges nodes = new NodeChanges(cluster);
      nodes.showResourcesOf(fit.workload.template().spec().requests());
      nodes.preempt(fit.estimate.preemptions());
      fit.estimate.nodes().forEach((node, n) -> nodes.addPods(node, fit.workload.template(), n));
      tables.add(
          nodes.table(
              fit.estimate.replicas() == 0 ? "Nodes now" : "Nodes, once filled with " + name));
    }
    Fit tightest = tightestFirst.get(0);
    String of = fits.size() > 1 ? ", for " + tightest.workload.id() : "";
    List<String> notes = new ArrayList<>(List.of(Refusals.note(tightest.constraint() + of)));
    notes.addAll(preemptionNotes());
    return new Page(answer(), notes, tables);
  }

  private List<String> preemptionNotes() {
    List<String> notes = new ArrayList<>();
    for (Fit fit : tightestFirst()) {
      List<Preemption> all = fit.estimate.preemptions();
      List<Preemption> needed = fit.costOfWanted();
      if (!all.isEmpty()
          && (fits.size() == 1 || !needed.isEmpty())
          && notes.size() < DETAILED_WORKLOADS) {
        int free = all.get(0).placedBefore();
        String whole =
            "Without preemption %s of %s %s; reaching %s preempts %s."
                .formatted(
                    Words.count(free, "replica"),
                    fit.workload.id(),
                    free == 1 ? "fits" : "fit",
                    Words.number(fit.estimate.replicas()),
                    Victims.describe(all));
        notes.add(
            needed.size() == all.size()
                ? whole
                : whole
                    + " What it asks for preempts "
                    + (needed.isEmpty() ? "none" : Victims.describe(needed))
                    + ".");
      }
    }
    notes.addAll(preemptionHint(fit -> fits.size() == 1 || !fit.isEnough()));
    return notes;
  }

  /** Names those of some workloads of which more would fit by preemption, if there are any. */
  List<String> preemptionHint(Predicate<Fit> asked) {
    List<String> names =
        tightestFirst().stream().filter(asked.and(helped)).map(fit -> fit.workload.id()).toList();
    return names.isEmpty()
        ? List.of()
        : List.of(
            "More of "
                + Words.some(names)
                + " would fit by preempting pods of lower priority; --preempt counts them.");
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
      long lacking =
          fits.stream().filter(fit -> !fit.isEnough() && fit.stoppedBy() == null).count();
      long open = fits.stream().filter(fit -> !fit.isEnough()).count() - lacking;
      String workloads = Words.count(fits.size(), "workload");
      String noRoom = "There is no room for " + Words.number(lacking) + " of the " + workloads;
      if (open > 0) {
        return lacking > 0
            ? noRoom + ", and a limit stopped the count of " + Words.number(open) + " more."
            : "A limit stopped the count of " + Words.number(open) + " of the " + workloads + ".";
      }
      return lacking == 0 ? "Each of the " + workloads + " fits, taken alone." : noRoom + ".";
    }
    Fit fit = fits.get(0);
    int replicas = fit.estimate.replicas();
    return "%s%s of %s %s%s; it asks for %s."
        .formatted(
            fit.stoppedBy() == null ? "" : "At least ",
            Words.count(replicas, "more replica"),
            fit.workload.id(),
            replicas == 1 ? "fits" : "fit",
            fit.newNodes() == 0 ? "" : ", with " + Words.count(fit.newNodes(), "new node"),
            Words.number(fit.workload.replicas()));
  }
}
