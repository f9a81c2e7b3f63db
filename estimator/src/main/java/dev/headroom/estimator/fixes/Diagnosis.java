package dev.headroom.estimator.fixes;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.estimator.fixes.Advice.Cause;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.index.Assumptions;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Everything that keeps one pod off a node, where the scheduler stops at the first plugin. The
 * constraints say which rules refuse; the particulars are then read from the pod and the node.
 */
final class Diagnosis {
  /** By a part of the scheduler's words for a refusal; the first that matches counts. */
  private static final List<Map.Entry<String, Cause>> CAUSES =
      List.of(
          Map.entry("node(s) were unschedulable", Cause.CORDON),
          Map.entry("node(s) had untolerated taint", Cause.TAINT),
          Map.entry("Pod's node affinity/selector", Cause.NODE_SELECTOR),
          Map.entry("plugin(s) [NodeAffinity]", Cause.NODE_SELECTOR),
          Map.entry("match pod affinity rules", Cause.POD_AFFINITY),
          Map.entry("anti-affinity rules", Cause.POD_ANTI_AFFINITY),
          Map.entry("pod topology spread constraints", Cause.SPREAD),
          Map.entry("have free ports", Cause.PORT),
          Map.entry("Volume", Cause.VOLUME),
          Map.entry(" volume", Cause.VOLUME),
          Map.entry("free storage", Cause.VOLUME),
          Map.entry("available disk", Cause.VOLUME),
          Map.entry("cannot allocate", Cause.DEVICES),
          Map.entry("resourceclaim", Cause.DEVICES));

  private final Simulation simulation;
  private final Pod pod;
  private final PodCheck check;
  private final Map<Constraint, Cause> causes = new HashMap<>();

  Diagnosis(Simulation simulation, Pod pod) {
    this.simulation = simulation;
    this.pod = pod;
    this.check = simulation.prepare(pod);
  }

  PodCheck check() {
    return check;
  }

  /** Asks about a node with the pods in place for which it holds room. */
  <T> T whileHeld(NodeState node, BiFunction<Diagnosis, NodeState, T> question) {
    if (!check.isHeld(node)) {
      return question.apply(this, node);
    }
    try (Fork unused = simulation.snapshot().openFork()) {
      for (Pod nominated : simulation.state().nominations().ahead(pod, node.name())) {
        simulation
            .snapshot()
            .forceAddPod(
                Assumptions.onlyNominated(nominated, simulation.state().objects()), node.name());
      }
      return question.apply(new Diagnosis(simulation, pod), simulation.at(node.slot()));
    }
  }

  /** Returns the constraints that refuse a node. An embedder's filter sees no refused node. */
  List<Constraint> refusing(NodeState node) {
    List<Constraint> refusing = new ArrayList<>(2);
    for (Constraint each : check.constraints()) {
      boolean guarded = each.reads() == Reads.PODS || each.reads() == Reads.ANYTHING;
      if ((refusing.isEmpty() || !guarded) && !each.accepts(node)) {
        refusing.add(each);
      }
    }
    return refusing;
  }

  /** Returns the rule behind a constraint that refuses a node. */
  Cause causeOf(Constraint constraint, NodeState node) {
    return causes.computeIfAbsent(
        constraint,
        unused -> {
          if (constraint.bulk().demand() != null) {
            return Cause.RESOURCES;
          }
          String words = String.join(", ", constraint.reasons(node));
          return CAUSES.stream()
              .filter(each -> words.contains(each.getKey()))
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse(Cause.OTHER);
        });
  }

  List<Hindrance> hindrances(NodeState node) {
    int held = simulation.state().nominations().ahead(pod, node.name()).size();
    Set<Advice.Lack> told = new HashSet<>();
    return whileHeld(node, (diagnosis, full) -> diagnosis.hindrances(full, held)).stream()
        .filter(each -> told.add(each.lack()))
        .toList();
  }

  private List<Hindrance> hindrances(NodeState node, int held) {
    List<Hindrance> all = new ArrayList<>();
    Map<Cause, List<Hindrance>> particulars = new EnumMap<>(Cause.class);
    for (Constraint constraint : refusing(node)) {
      Cause cause = causeOf(constraint, node);
      if (!particulars.containsKey(cause)) {
        particulars.put(cause, particulars(cause, node, held));
        all.addAll(particulars.get(cause));
      }
      boolean told = !requireNonNull(particulars.get(cause)).isEmpty();
      for (String reason : constraint.reasons(node)) {
        // Of the volume plugins' many refusals, only that of a volume's place has particulars.
        if (!told || (cause == Cause.VOLUME && !reason.matches(".*(node affinity|volume zone)"))) {
          Advice.Lack lack = new Advice.Lack(cause, words(cause, reason, node));
          all.add(new Hindrance(lack, constraint.resolvable(node), List.of(), List.of()));
        }
      }
    }
    return all;
  }

  private String words(Cause cause, String reason, NodeState node) {
    String devices = cause == Cause.DEVICES ? NodeRules.devices(pod, node, simulation.state()) : "";
    return reason.replaceFirst("^node\\(s\\) ", "") + (devices.isEmpty() ? "" : ": " + devices);
  }

  private List<Hindrance> particulars(Cause cause, NodeState node, int held) {
    DeltaState state = simulation.state();
    return switch (cause) {
      case RESOURCES -> Requests.hindrances(check, node, state, held);
      case CORDON -> List.of(NodeRules.cordon(pod, node.node()));
      case TAINT -> NodeRules.taints(pod, node.node());
      case NODE_SELECTOR -> NodeRules.selectors(pod, node.node());
      case VOLUME -> NodeRules.volumes(pod, node.node(), state.objects());

      case POD_AFFINITY -> new PodRules(pod, node, state).affinity();
      case POD_ANTI_AFFINITY -> new PodRules(pod, node, state).antiAffinity();
      case SPREAD -> new PodRules(pod, node, state).spread();
      case PORT -> new PodRules(pod, node, state).ports();
      case DEVICES, OTHER -> List.of();
    };
  }
}
