package dev.headroom.estimator.fixes;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.scaleup.NewNode;
import java.math.BigDecimal;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * Changes after which the simulated scheduler has placed a pod, with enough of its gang if it is in
 * one. To replay it, add the new nodes, make each move in turn, remove the victims, and place the
 * pod. Immutable.
 *
 * @param steps all of which are needed
 * @param pod the pod after the steps, as admitted
 * @param node where it then runs
 * @param moves running pods, each with the node that takes its replacement
 */
public record Fix(
    List<Step> steps,
    Pod pod,
    String node,
    List<Placement> moves,
    List<NewNode> newNodes,
    List<Preemption> preemptions) {

  /** What a step does. More may be added. */
  public enum Kind {
    /** Nothing, since the node is on its way. */
    WAIT,
    /** Nothing, if the scheduler preempts for the gang, or for the pod after the other steps. */
    PREEMPT,
    LOWER_REQUEST,
    TOLERATE,
    /** Loosens or removes a selector, an affinity term or a spread constraint. */
    RELAX,
    /** Uncordons the fix's node. */
    UNCORDON,
    MOVE_PODS,
    RAISE_PRIORITY,
    ADD_NODES
  }

  /**
   * One thing to do.
   *
   * @param description a clause in the imperative
   * @param edits what to write in the pod's manifest, in this order
   */
  public record Step(Kind kind, String description, List<Edit> edits) {
    /** Copies the list. */
    public Step {
      edits = List.copyOf(edits);
    }
  }

  /**
   * A change to one field of a manifest.
   *
   * @param field a path from the pod's {@code spec}, such as {@code
   *     containers[0].resources.requests[cpu]}; {@code [+]} appends to a list
   * @param value as YAML, or null to remove the field if it is there
   */
  public record Edit(String field, @Nullable String value) {}

  /** Copies the lists. */
  public Fix {
    steps = List.copyOf(steps);
    moves = List.copyOf(moves);
    newNodes = List.copyOf(newNodes);
    preemptions = List.copyOf(preemptions);
  }

  /** Returns the price of the new nodes, if there are some and their group has one. */
  public OptionalDouble costPerHour() {
    Double each = newNodes.isEmpty() ? null : newNodes.get(0).group().pricePerHour();
    return each == null
        ? OptionalDouble.empty()
        : OptionalDouble.of(
            BigDecimal.valueOf(each).multiply(BigDecimal.valueOf(newNodes.size())).doubleValue());
  }
}
