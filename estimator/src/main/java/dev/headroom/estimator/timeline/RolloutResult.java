package dev.headroom.estimator.timeline;

import dev.headroom.predicates.Reasons;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How some workloads roll out together. Immutable.
 *
 * @param workloads in the request's order
 */
public record RolloutResult(List<Rollout> workloads, Aftermath aftermath, Orders orders) {
  /** Copies the list. */
  public RolloutResult {
    workloads = List.copyOf(workloads);
  }

  /** What applying a manifest means for its workload. */
  public enum Effect {
    /** It had no pods, and was not in the cluster. */
    ADDED,
    /** Some of its pods are not of the applied template. */
    UPDATED,
    /** At most its size changes. */
    UNCHANGED
  }

  /**
   * One workload's rollout.
   *
   * @param id its {@code namespace/name}
   * @param replicas how many pods it wants
   * @param updated its pods of the new template that have a node at the end
   * @param available its ready pods at the end, old or new
   * @param peak the most pods that it has at once, without those that are terminating
   * @param fewestAvailable the fewest ready pods that it has at once
   * @param steps how many times its controller creates or deletes pods, and then waits for them
   * @param stall empty if just the wanted pods are left, all ready, and all new but for those below
   *     a partition
   * @param progress its pods at the start, and after each of its steps
   */
  public record Rollout(
      String kind,
      String id,
      Effect effect,
      int replicas,
      int updated,
      int available,
      int peak,
      int fewestAvailable,
      int steps,
      Optional<Stall> stall,
      List<Progress> progress) {
    /** Copies the list. */
    public Rollout {
      progress = List.copyOf(progress);
    }

    /** Makes one whose progress is not known. */
    public Rollout(
        String kind,
        String id,
        Effect effect,
        int replicas,
        int updated,
        int available,
        int peak,
        int fewestAvailable,
        int steps,
        Optional<Stall> stall) {
      this(
          kind,
          id,
          effect,
          replicas,
          updated,
          available,
          peak,
          fewestAvailable,
          steps,
          stall,
          List.of());
    }

    /** Returns whether it does not stall. */
    public boolean completes() {
      return stall.isEmpty();
    }
  }

  /**
   * What one step does to a workload's pods, and how they stand when the next begins. Terminating
   * pods are left out.
   *
   * @param deleted the pods that it deletes or loses
   * @param old the pods with a node that were there before the rollout
   * @param fresh those with a node that it has created since, of whichever template
   * @param pending those without a node
   */
  public record Progress(int created, int deleted, int old, int fresh, int pending) {}

  /**
   * Why a rollout gets no further than its last step.
   *
   * @param description the cause, in a line
   * @param reasons for an unschedulable pod, the number of nodes that give each refusal, as {@link
   *     Reasons}; otherwise the description, with 1
   * @param cures each would let it complete. All but deleting pods and resuming have been simulated
   */
  public record Stall(
      Cause cause, String description, Map<String, Integer> reasons, List<String> cures) {
    /** Copies the list. */
    public Stall {
      cures = List.copyOf(cures);
    }
  }

  /** What a stalled rollout waits for. */
  public enum Cause {
    UNSCHEDULABLE,
    QUOTA,
    UNREADY,
    /** A pod has a node, but its volume serves one node and is attached to another. */
    VOLUME,
    /** It is paused, or replaces only the pods that someone deletes. */
    STRATEGY,
    TIME_LIMIT
  }

  /** Returns whether every workload completes, and no pod is left pending. */
  public boolean passes() {
    return aftermath.isClean() && workloads.stream().allMatch(Rollout::completes);
  }
}
