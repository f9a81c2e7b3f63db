package dev.headroom.estimator.gangs;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.GangMember;
import dev.headroom.core.Owner;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Preemption;
import java.util.List;
import java.util.Map;

/**
 * How many gangs like one fit, with no other workload beside them.
 *
 * @param gang what declares them
 * @param members the workloads of one gang, each with the replicas that it has in it
 * @param wanted how many gangs the workloads ask for
 * @param placed those that reach their minimum; the first joins any members that already run
 * @param newNodes how many nodes were added for them
 */
public record GangEstimate(
    Owner gang,
    List<Workload> members,
    int wanted,
    List<Placed> placed,
    int newNodes,
    Obstacle next) {
  /**
   * Where one gang goes.
   *
   * @param nodes its pods on each node
   * @param domains where it is confined, as {@code label=value}
   * @param preemptions what it costs, if the checker is preempting
   */
  public record Placed(
      Map<String, Integer> nodes, List<String> domains, List<Preemption> preemptions) {}

  /** Returns {@code namespace/name}. */
  public String id() {
    return members.get(0).template().namespace() + "/" + gang.name();
  }

  /** Returns the pods of one gang. */
  public long size() {
    return members.stream().mapToLong(Workload::replicas).sum();
  }

  /** Returns how many pods one gang needs. */
  public int minimum() {
    return members.stream()
        .mapToInt(each -> requireNonNull(GangMember.of(each.template())).minimum())
        .max()
        .orElseThrow();
  }
}
