package dev.headroom.cli.internal.scaleup;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Growths;
import dev.headroom.cli.internal.report.Layout;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.report.NodeChanges;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Resources;
import dev.headroom.estimator.scaleup.Decision;
import dev.headroom.estimator.scaleup.ExpansionOption;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.snapshot.ClusterView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A scale-up plan, for people. */
record ScaleUpPage(ScaleUpPlan plan, Packing packing, ClusterView cluster, Money money) {
  static final String DOUBT =
      "The scheduler may place pods otherwise, and need more; --expected says how many.";

  Page build() {
    return new Page(
        answer(),
        notes(),
        List.of(
            Refusals.byReason("Pods with no place", plan.unschedulable()),
            Growths.table("Node groups", plan.groups()),
            nodes(),
            decisions().as(Layout.APPENDIX),
            Refusals.setAside("Pods set aside", plan.setAside())));
  }

  private String answer() {
    int placed = plan.placements().size();
    int left = plan.unschedulable().size();
    String rest = left == 0 ? "." : "; " + Words.count(left, "pod", "has", "have") + " no place.";
    if (plan.newNodes().isEmpty()) {
      return left > 0
          ? "No node is added" + rest
          : placed == 0
              ? "No node is needed: there is no pod to place."
              : "No node is needed: " + Words.count(placed, "pod", "fits", "fit") + " already.";
    }
    String cost =
        plan.costPerHour().isPresent()
            ? ", at " + money.rate(plan.costPerHour().getAsDouble())
            : "";
    return "Add %s to place %s%s%s"
        .formatted(
            Words.count(plan.newNodes().size(), "node"), Words.count(placed, "pod"), cost, rest);
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>();
    boolean costBounded = plan.costLowerBound().orElse(0) > 0;
    if (costBounded && plan.isComplete()) {
      notes.add(costBound());
    }
    String limits = Growths.describe(plan.stoppedBy());
    if (limits != null) {
      notes.add("Stopped at a limit: " + limits + ".");
    } else if (!plan.isComplete()) {
      notes.add(Refusals.note(Refusals.binding(plan.unschedulable())));
    } else if (!plan.newNodes().isEmpty()) {
      notes.add(fullestResource());
    }
    if (!plan.newNodes().isEmpty()) {
      if (costBounded && !plan.isComplete()) {
        notes.add(costBound());
      } else if (plan.lowerBound() > 0 && !costBounded) {
        notes.add(bound());
      }
      if (packing == Packing.TIGHT) {
        notes.add("A tight plan holds only if the pods are placed as planned.");
      } else if (packing == Packing.CHEAPEST) {
        notes.add(DOUBT);
      }
    }
    if (!plan.upcoming().isEmpty()) {
      notes.add("It counts on " + Words.count(plan.upcoming().size(), "node") + " on the way.");
    }
    if (!plan.setAside().isEmpty()) {
      notes.add(
          Words.count(plan.setAside().size(), "pod", "is", "are")
              + " set aside, as expendable, gated or waiting for preemption.");
    }
    return notes;
  }

  /** A resource that only some of the new nodes have is weighed by their share of them. */
  private String fullestResource() {
    Map<String, double[]> sums = new TreeMap<>();
    for (NewNode added : plan.newNodes()) {
      for (String resource : added.node().allocatable().names()) {
        double[] sumAndNodes = sums.computeIfAbsent(resource, unused -> new double[2]);
        sumAndNodes[0] += added.utilization(resource);
        sumAndNodes[1]++;
      }
    }
    return sums.entrySet().stream()
        .max(Comparator.comparingDouble(entry -> entry.getValue()[0]))
        .map(
            fullest ->
                "Fullest resource: %s, at %s%% of the new nodes."
                    .formatted(
                        fullest.getKey(),
                        Words.percent(fullest.getValue()[0], fullest.getValue()[1])))
        .orElse("The new nodes list no resources.");
  }

  private String costBound() {
    double bound = plan.costLowerBound().orElseThrow();
    double cost = plan.costPerHour().orElseThrow();
    return cost - bound < 1e-6 * cost
        ? "No plan can cost less."
        : "No plan can cost less than %s, which is %s%% of this one."
            .formatted(money.bound(bound), Words.percent(bound, cost));
  }

  private String bound() {
    return plan.lowerBound() == plan.newNodes().size()
        ? "No plan can do with fewer nodes."
        : "No plan can do with fewer than " + Words.count(plan.lowerBound(), "node") + ".";
  }

  private Table nodes() {
    NodeChanges nodes = new NodeChanges(cluster);
    // New nodes come after the placements, since they already hold theirs.
    plan.placements().forEach(placement -> nodes.addPods(placement.node(), placement.pod(), 1));
    for (NewNode added : plan.newNodes()) {
      long pods = added.requested().get(Resources.PODS) - added.daemons().size();
      nodes.addNode(added, "new, " + Words.count(pods, "pod"));
    }
    return nodes.table("Nodes");
  }

  private Table decisions() {
    List<List<Cell>> rows = new ArrayList<>();
    // The rounds say little of the nodes that the cheapest packing then chose.
    if (plan.groups().size() > 1 && packing != Packing.CHEAPEST) {
      for (int round = 0; round < plan.decisions().size(); round++) {
        Decision decision = plan.decisions().get(round);
        rows.add(row(round, decision.chosen().group(), decision.chosen(), "chosen"));
        for (Decision.Rejection lost : decision.rejected()) {
          rows.add(row(round, lost.group(), lost.option(), lost.reason()));
        }
      }
    }
    return new Table(
        packing == Packing.FIRST_FIT ? "Options considered" : "Options considered before repacking",
        List.of("Round", "Group", "Nodes", "Pods", "Outcome"),
        rows);
  }

  private static List<Cell> row(
      int round, NodeGroup group, @Nullable ExpansionOption option, String outcome) {
    return List.of(
        Cell.count(round + 1L),
        Cell.text(group.name()),
        Cell.count(option == null ? 0 : option.newNodes()),
        Cell.count(option == null ? 0 : option.pods()),
        Cell.text(outcome));
  }
}
