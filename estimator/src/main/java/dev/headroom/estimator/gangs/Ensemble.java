package dev.headroom.estimator.gangs;

import dev.headroom.core.GangMember;
import dev.headroom.core.Owner;
import dev.headroom.core.PartOf;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.internal.scheduling.Gang;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Workloads that fit only together: the parts of one object, and all that share a gang with them.
 *
 * @param object the first one's object or, failing that, its gang
 */
public record Ensemble(Owner object, List<Workload> parts) {
  private record Key(String namespace, Owner owner) {}

  /** Copies the list. */
  public Ensemble {
    parts = List.copyOf(parts);
  }

  /** Returns those among some workloads, in their order. O(workloads). */
  public static List<Ensemble> among(List<Workload> workloads) {
    Map<Key, Key> parents = new HashMap<>();
    for (Workload workload : workloads) {
      List<Key> keys = keysOf(workload);
      if (keys.size() > 1 && !root(parents, keys.get(0)).equals(root(parents, keys.get(1)))) {
        parents.put(root(parents, keys.get(0)), root(parents, keys.get(1)));
      }
    }
    Map<Key, List<Workload>> joined = new LinkedHashMap<>();
    for (Workload workload : workloads) {
      for (Key key : keysOf(workload).stream().limit(1).toList()) {
        joined.computeIfAbsent(root(parents, key), unused -> new ArrayList<>()).add(workload);
      }
    }
    return joined.values().stream()
        .map(parts -> new Ensemble(keysOf(parts.get(0)).get(0).owner(), parts))
        .toList();
  }

  private static List<Key> keysOf(Workload workload) {
    Pod pod = workload.template();
    PartOf part = pod.spec().trait(PartOf.class);
    GangMember member = GangMember.of(pod);
    return Stream.of(part == null ? null : part.object(), member == null ? null : member.gang())
        .filter(Objects::nonNull)
        .map(owner -> new Key(pod.namespace(), owner))
        .toList();
  }

  private static Key root(Map<Key, Key> parents, Key key) {
    Key root = key;
    for (Key up = parents.get(root); up != null; up = parents.get(root)) {
      root = up;
    }
    return root;
  }

  /** Returns {@code namespace/name}. */
  public String id() {
    return parts.get(0).template().namespace() + "/" + object.name();
  }

  /**
   * Returns a workload's pod as it is counted alone, where the other members of its gang are taken
   * to have their places. O(workloads).
   */
  public static Pod alone(Workload workload, List<Workload> all) {
    Pod pod = workload.template();
    GangMember member = GangMember.of(pod);
    if (member == null || member.perGang() > 0) {
      return pod;
    }
    Gang.Id gang = Gang.Id.of(pod);
    long others =
        all.stream()
                .filter(each -> GangMember.of(each.template()) != null)
                .filter(each -> Gang.Id.of(each.template()).equals(gang))
                .mapToLong(Workload::replicas)
                .sum()
            - workload.replicas();
    int minimum = (int) Math.max(0, member.minimum() - Math.max(0, others));
    return new GangMember(member.gang(), member.index(), 0, minimum, member.role()).enrol(pod);
  }
}
