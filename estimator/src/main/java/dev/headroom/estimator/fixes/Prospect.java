package dev.headroom.estimator.fixes;

import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.estimator.fixes.Advice.Cause;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How far a node is from taking a pod.
 *
 * @param distance the share of each request that it lacks, and about 1 for each other refusal
 */
record Prospect(int slot, Story story, double distance) {
  private static final double NODE_RULE = 1.5;
  private static final double OUT_OF_SERVICE = 4;

  /**
   * Why a node refuses. Nodes with one story need the same kinds of fix.
   *
   * @param refusing the positions of the constraints
   * @param lacking the resources of which too little is free
   * @param tooSmall whether it would lack one even if it were empty
   * @param particulars the taints and labels that are at fault
   */
  record Story(
      List<Integer> refusing,
      Set<Cause> causes,
      List<String> lacking,
      boolean tooSmall,
      List<Object> particulars) {}

  /** Returns those of the nodes in some slots that refuse a pod, the nearest first. */
  static List<Prospect> rank(Simulation simulation, Pod pod, int[] slots) {
    Diagnosis diagnosis = new Diagnosis(simulation, pod);
    List<Prospect> all = new ArrayList<>();
    for (int i = 0; i < slots.length && diagnosis.check().podRefusal() == null; i++) {
      Prospect prospect =
          diagnosis.whileHeld(
              simulation.at(slots[i]), (held, node) -> of(held, node, simulation.state()));
      if (prospect.distance > 0) {
        all.add(prospect);
      }
    }
    all.sort(Comparator.comparingDouble(Prospect::distance));
    return all;
  }

  /** Returns the first few of each story, in their order. */
  static List<Prospect> firstOfEach(List<Prospect> ranked, int most) {
    Map<Story, Integer> seen = new HashMap<>();
    return ranked.stream().filter(each -> seen.merge(each.story, 1, Integer::sum) <= most).toList();
  }

  static Prospect of(Diagnosis diagnosis, NodeState node, DeltaState state) {
    PodCheck check = diagnosis.check();
    PodSpec spec = check.pod().spec();
    List<Integer> refusing = new ArrayList<>(2);
    Set<Cause> causes = EnumSet.noneOf(Cause.class);
    List<String> lacking = new ArrayList<>(0);
    List<Object> particulars = new ArrayList<>(0);
    boolean tooSmall = false;
    double distance = 0;
    for (Constraint constraint : diagnosis.refusing(node)) {
      Cause cause = diagnosis.causeOf(constraint, node);
      refusing.add(check.constraints().indexOf(constraint));
      causes.add(cause);
      BulkCounting.Demand demand = constraint.bulk().demand();
      for (int i = 0; demand != null && i < demand.size(); i++) {
        long free = Math.max(0, state.free(demand.resource(i)).on(node));
        if (free < demand.amount(i)) {
          lacking.add(demand.resource(i));
          distance += 1 - (double) free / (double) demand.amount(i);
        }
      }
      if (demand != null) {
        tooSmall = !constraint.resolvable(node);
        distance += lacking.isEmpty() ? 1 : 0;
      } else if (cause == Cause.SPREAD) {
        distance += 2 - 1.0 / Math.max(1, new PodRules(check.pod(), node, state).excessSkew());
      } else {
        distance += constraint.reads() == Reads.NODE ? NODE_RULE : 1;
      }
      if (cause == Cause.TAINT) {
        particulars.add(node.node().taints());
      } else if (cause == Cause.NODE_SELECTOR) {
        spec.nodeSelector().forEach((key, value) -> particulars.add(value.equals(node.label(key))));
      }
    }
    if (!causes.isEmpty() && (causes.contains(Cause.CORDON) || !node.node().ready())) {
      distance += OUT_OF_SERVICE;
    }
    return new Prospect(
        node.slot(), new Story(refusing, causes, lacking, tooSmall, particulars), distance);
  }
}
