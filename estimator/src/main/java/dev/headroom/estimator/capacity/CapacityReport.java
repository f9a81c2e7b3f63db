package dev.headroom.estimator.capacity;

import dev.headroom.core.Resources;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.internal.Gpus;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How much room a cluster has, and what is at risk, once its pending pods that fit have their
 * nodes. Immutable.
 *
 * @param areas one for each pool in each zone, by name
 * @param workloads the running ones but for Jobs and gangs; those with the least room for their
 *     size first
 * @param zoneLosses by zone; empty if no node has the zone label
 * @param risks by kind, and the worst of each first
 * @param unknownRisks the kinds of which there may be more: zone losses if a node has no zone, and
 *     autoscalers' maximums if the input has pods but neither controllers nor autoscalers
 * @param savings absent if no node has a price
 * @param warnings what is doubtful
 * @param unsimulated what the pods need that is not simulated, so that their figures may be wrong
 */
public record CapacityReport(
    List<Area> areas,
    List<Room> workloads,
    Pending pending,
    List<ZoneLoss> zoneLosses,
    List<Risk> risks,
    List<Risk.Kind> unknownRisks,
    Optional<Savings> savings,
    List<String> warnings,
    List<String> unsimulated) {

  /** Copies the lists. */
  public CapacityReport {
    areas = List.copyOf(areas);
    workloads = List.copyOf(workloads);
    zoneLosses = List.copyOf(zoneLosses);
    risks = List.copyOf(risks);
    unknownRisks = List.copyOf(unknownRisks);
    warnings = List.copyOf(warnings);
    unsimulated = List.copyOf(unsimulated);
  }

  /**
   * The room on some nodes.
   *
   * @param pool empty if they have none, or several
   * @param zone likewise
   * @param closedNodes those that are cordoned or not ready. Nothing on them counts as free
   * @param stranded the part of what is free that fragmentation wastes: each node's free room,
   *     times the share of its pool's pods that are too large for that room
   * @param largestPod all that is free on the node with the greatest product of CPU and memory, or,
   *     within a pool, the most GPUs; empty if no node has room for a pod
   */
  public record Area(
      String pool,
      String zone,
      int nodes,
      int closedNodes,
      Resources allocatable,
      Resources requested,
      Resources free,
      Resources stranded,
      Resources largestPod) {

    private static final Area NONE =
        new Area(
            "",
            "",
            0,
            0,
            Resources.NONE,
            Resources.NONE,
            Resources.NONE,
            Resources.NONE,
            Resources.NONE);

    private static final Comparator<Resources> BY_SIZE =
        Comparator.comparingDouble(
                (Resources room) -> (double) room.get(Resources.CPU) * room.get(Resources.MEMORY))
            .thenComparingInt(Resources::size);

    private static final Comparator<Resources> BY_GPUS =
        Comparator.comparingLong(Area::gpusIn).thenComparing(BY_SIZE);

    private static long gpusIn(Resources room) {
      return Gpus.in(room).names().stream().mapToLong(room::get).sum();
    }

    /** Returns both together, under this one's names. */
    Area plus(Area other) {
      return new Area(
          pool,
          zone,
          nodes + other.nodes,
          closedNodes + other.closedNodes,
          allocatable.plus(other.allocatable),
          requested.plus(other.requested),
          free.plus(other.free),
          stranded.plus(other.stranded),
          (pool.isEmpty() ? BY_SIZE : BY_GPUS).compare(other.largestPod, largestPod) > 0
              ? other.largestPod
              : largestPod);
    }

    private Area named(String otherPool, String otherZone) {
      return new Area(
          otherPool,
          otherZone,
          nodes,
          closedNodes,
          allocatable,
          requested,
          free,
          stranded,
          largestPod);
    }
  }

  /**
   * How many more replicas of one workload fit on the present nodes, if no other grows.
   *
   * @param replicas how many it wants now
   * @param atLeast whether the count stopped early. It then exceeds {@code replicas}, and what the
   *     workload's autoscaler may add
   * @param limit what refuses the next replica, where the room is less than either of those; or
   *     else empty
   */
  public record Room(WorkloadId workload, int replicas, int room, boolean atLeast, String limit) {}

  /**
   * The pods that wait for a node.
   *
   * @param fitting those that a node takes
   * @param setAside those that are gated, or wait for a preemption under way
   * @param unschedulable those that no node takes, with any such of the nodes that are being
   *     deleted
   */
  public record Pending(int fitting, int setAside, int unschedulable) {}

  /**
   * What the loss of a zone does.
   *
   * @param unschedulable those of its displaced pods that no other present node takes
   */
  public record ZoneLoss(String zone, int displaced, int unschedulable) {}

  /**
   * Something that is wrong now, or will be when it matters.
   *
   * @param subject the workload, or the PodDisruptionBudget
   * @param pods how many it concerns; see its kind
   * @param where the zone or node whose loss it is about, or else empty
   * @param severe whether it lasts until somebody acts; see its kind
   * @param cause in a line
   */
  public record Risk(
      Kind kind, WorkloadId subject, int pods, String where, boolean severe, String cause) {

    /** What can go wrong. */
    public enum Kind {
      /** So many of a workload's pods fit on no node. Always severe. */
      PENDING,
      /** A budget lets none of so many pods be evicted. Severe unless time alone lifts that. */
      BLOCKED_DRAIN,
      /** One zone has all of a workload's ready pods. Severe if none would find another node. */
      ZONE_LOSS,
      /** One node has all of a workload's ready pods. Severe if none would find another node. */
      HOST_LOSS,
      /** An autoscaler's maximum is so many replicas beyond the room. Always severe. */
      HPA_MAX,
      /**
       * A Deployment would surge by so many pods, and none fits or gets its volume. Severe if its
       * rollout stalls.
       */
      NO_SURGE;

      /** Returns the name as flags, fields and labels spell it, such as {@code zone-loss}. */
      @Override
      public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
      }
    }
  }

  /**
   * What a consolidation saves. The costs are those of the nodes that have a price.
   *
   * @param mostPerHour no plan saves more
   * @param atLeast whether the search was cut short, so that a whole one may find more
   */
  public record Savings(
      double costPerHour,
      double perHour,
      double mostPerHour,
      boolean atLeast,
      int removedNodes,
      int addedNodes,
      int moves) {}

  /** Returns this report with more that it leaves out, such as what a reader skipped. */
  public CapacityReport withUnsimulated(Collection<String> more) {
    return new CapacityReport(
        areas,
        workloads,
        pending,
        zoneLosses,
        risks,
        unknownRisks,
        savings,
        warnings,
        Stream.concat(more.stream(), unsimulated.stream()).distinct().toList());
  }

  /** Returns all areas as one. O(areas). */
  public Area total() {
    return areas.stream().reduce(Area.NONE, Area::plus);
  }

  /** Returns an area for each pool, by name. O(areas). */
  public List<Area> pools() {
    return merged(Area::pool, area -> area.named(area.pool, ""));
  }

  /** Returns an area for each zone, by name. O(areas). */
  public List<Area> zones() {
    return merged(Area::zone, area -> area.named("", area.zone));
  }

  private List<Area> merged(Function<Area, String> key, UnaryOperator<Area> rename) {
    return List.copyOf(
        areas.stream().collect(Collectors.toMap(key, rename, Area::plus, TreeMap::new)).values());
  }

  /** Returns the risks of one kind, the worst first. O(risks). */
  public List<Risk> risks(Risk.Kind kind) {
    return risks.stream().filter(risk -> risk.kind == kind).toList();
  }

  /** Returns the risks that another report lacks, or has as less severe. O(risks). */
  public List<Risk> risksBeyond(CapacityReport other) {
    Map<List<Object>, Boolean> known = new HashMap<>();
    other.risks.forEach(
        risk -> known.merge(List.of(risk.kind, risk.subject), risk.severe, Boolean::logicalOr));
    return risks.stream()
        .filter(
            risk -> {
              Boolean severe = known.get(List.of(risk.kind, risk.subject));
              return severe == null || (risk.severe && !severe);
            })
        .toList();
  }
}
