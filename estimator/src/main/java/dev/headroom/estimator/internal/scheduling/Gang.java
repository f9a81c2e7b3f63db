package dev.headroom.estimator.internal.scheduling;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.GangMember;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.QueueQuota;
import dev.headroom.estimator.PodGroup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The waiting members of one gang, which a {@link PodQueue} gives one turn together. It says what
 * they need; {@link GangPlacement} looks for it. It mirrors kube-scheduler's GangScheduling plugin.
 */
public final class Gang {
  /** What tells one gang from another. */
  public record Id(String namespace, Owner gang, int index) {
    /** Returns the gang of a pod that is in one. */
    public static Id of(Pod pod) {
      GangMember member = requireNonNull(GangMember.of(pod));
      return new Id(pod.namespace(), member.gang(), member.index());
    }
  }

  /**
   * The waiting members in one role.
   *
   * @param lacking how many of them the role's own minimum asks for
   */
  record Cast(GangMember.Role role, List<PodGroup> groups, int lacking) {
    int size() {
      return (int) Backtracking.count(groups);
    }

    boolean isConfined() {
      return !role.topologyKey().isEmpty();
    }
  }

  final Id id;
  final List<PodGroup> groups;

  /** The confined ones come first. */
  final List<Cast> casts = new ArrayList<>();

  final int size;
  final int minimum;
  final int running;
  private final Simulation simulation;

  Gang(Simulation simulation, List<PodGroup> groups) {
    this.simulation = simulation;
    this.groups = groups;
    this.id = Id.of(groups.get(0).pods().get(0));
    this.size = (int) Backtracking.count(groups);
    this.minimum = groups.stream().mapToInt(each -> memberOf(each).minimum()).max().orElseThrow();
    GangIndex index = GangIndex.of(simulation);
    this.running = index.members(id);
    Map<GangMember.Role, List<PodGroup>> byRole = new LinkedHashMap<>();
    for (PodGroup group : groups) {
      byRole.computeIfAbsent(memberOf(group).role(), unused -> new ArrayList<>()).add(group);
    }
    byRole.forEach(
        (role, own) -> {
          int placed = index.domains(id, role.name()).size();
          casts.add(new Cast(role, own, Math.max(0, role.minimum() - placed)));
        });
    casts.sort(Comparator.comparing(cast -> !cast.isConfined()));
  }

  private static GangMember memberOf(PodGroup group) {
    return requireNonNull(GangMember.of(group.pods().get(0)));
  }

  /** Returns whether some like pods are in a gang. */
  public static boolean includes(PodGroup group) {
    return !group.pods().isEmpty() && GangMember.of(group.pods().get(0)) != null;
  }

  /** Returns the groups that are in gangs, by gang, in the order of their first members. */
  public static Map<Id, List<PodGroup>> among(List<PodGroup> groups) {
    Map<Id, List<PodGroup>> gangs = new LinkedHashMap<>();
    for (PodGroup group : groups) {
      if (includes(group)) {
        gangs.computeIfAbsent(Id.of(group.pods().get(0)), unused -> new ArrayList<>()).add(group);
      }
    }
    return gangs;
  }

  /** Returns the domain in which a confined role has members, if it has any. */
  @Nullable String domainOf(Cast cast) {
    return GangIndex.of(simulation).domains(id, cast.role().name()).toSet().stream()
        .filter(each -> !each.isEmpty())
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  /** Returns how many more members must have a place. */
  int lacking() {
    return Math.max(minimum - running, casts.stream().mapToInt(Cast::lacking).sum());
  }

  /** Returns how many more pods like a member its gang needs, if it gets no others. */
  public static int lacking(Simulation simulation, Pod member) {
    return new Gang(simulation, List.of(PodGroup.ofAlike(List.of(member)))).lacking();
  }

  /** Returns what keeps it from the nodes, whatever room they have, or null. */
  @Nullable String obstacle() {
    if (minimum - running > size) {
      return "its gang has only %s of the %s pods that it needs".formatted(size + running, minimum);
    }
    for (Cast cast : casts) {
      if (cast.lacking() > cast.size()) {
        return "its gang has fewer than the %s pods of %s that it needs"
            .formatted(cast.role().minimum(), cast.role().name());
      }
    }
    return overQuota();
  }

  private @Nullable String overQuota() {
    Map<QueueQuota.Share, Double> requested = new HashMap<>();
    for (PodGroup group : groups) {
      PodSpec spec = group.pods().get(0).spec();
      QueueQuota quota = spec.trait(QueueQuota.class);
      if (quota != null) {
        for (QueueQuota.Share share : quota.shares()) {
          double sum =
              requested.merge(
                  share, (double) share.takenBy(spec) * group.pods().size(), Double::sum);
          long left = GangIndex.of(simulation).left(quota, share);
          if (sum > left) {
            return share.refusal(quota.queue(), (long) sum, left);
          }
        }
      }
    }
    return null;
  }

  /**
   * Returns whether each gang with a pod among a scheduler's placements has its minimums and keeps
   * to its domains. That can fail only where pods were put on given nodes.
   */
  public static boolean areWhole(Scheduler scheduler) {
    for (PodRuns.Slice<String> slice : scheduler.placements().slices()) {
      if (!isWhole(scheduler.simulation(), slice.pods().get(slice.first()))) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether a pod's gang, if it has one, has its minimums and keeps to its domains. */
  public static boolean isWhole(Simulation simulation, Pod pod) {
    GangMember member = GangMember.of(pod);
    return member == null || isWhole(GangIndex.of(simulation), Id.of(pod), member);
  }

  private static boolean isWhole(GangIndex index, Id id, GangMember member) {
    GangMember.Role role = member.role();
    var domains = index.domains(id, role.name());
    return index.members(id) >= member.minimum()
        && domains.size() >= role.minimum()
        && (role.topologyKey().isEmpty() || (domains.sizeDistinct() == 1 && !domains.contains("")))
        && (!role.exclusive() || index.exclusivePods(id, domains.getAny()) == domains.size());
  }
}
