package dev.headroom.kubernetes.internal.decode.gangs;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.GangMember;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes pods members of the groups that they name. One serves one reading. */
public final class Memberships {
  private record Id(String namespace, Owner gang) {}

  private final ClusterObjects objects;
  private final Map<Id, Resources> requested = new HashMap<>();
  private final Object2IntOpenHashMap<Id> live = new Object2IntOpenHashMap<>();
  private final Object2IntOpenHashMap<Id> bound = new Object2IntOpenHashMap<>();
  private final Map<List<Object>, PodSpec> specs = new HashMap<>();

  Memberships(ClusterObjects objects) {
    this.objects = objects;
  }

  /** Enrols a cluster's pods. It costs a few look-ups of labels for each that is in no group. */
  public static void join(List<Pod> pods, ClusterObjects objects) {
    Memberships memberships = new Memberships(objects);
    if (memberships.count(pods)) {
      pods.replaceAll(memberships::ofCluster);
    }
  }

  /**
   * Returns what a pod's fellow members share, which is the name of any object that declares them.
   */
  public static @Nullable String groupOf(Pod pod) {
    GroupReference reference = GroupReference.of(pod);
    if (reference != null) {
      return reference.declaration();
    }
    GroupOperator operator = GroupOperator.of(pod);
    return operator == null ? null : operator.groupOf(pod).toString();
  }

  /** Marks a waiting or running pod that names a group, where groups are not read. */
  public static Pod unread(Pod pod) {
    return GroupReference.of(pod) == null
        ? pod
        : pod.toBuilder().spec(unsimulated(pod.spec(), List.of("a gang under a watch"))).build();
  }

  /** Counts the members among a cluster's pods, and returns whether there are any. */
  boolean count(List<Pod> pods) {
    pods.forEach(pod -> count(pod, 1));
    return !requested.isEmpty() || !live.isEmpty();
  }

  void count(Pod pod, int copies) {
    GroupReference reference = GroupReference.of(pod);
    GroupOperator operator = reference == null ? GroupOperator.of(pod) : null;
    if (reference != null) {
      Id id = new Id(pod.namespace(), reference.gang());
      try {
        requested.merge(id, pod.spec().requests().times(copies), Resources::plus);
      } catch (ArithmeticException | IllegalArgumentException vast) {
        requested.putIfAbsent(id, Resources.NONE);
      }
    } else if (operator != null && !pod.status().isFinished() && !pod.status().terminating()) {
      Id id = new Id(pod.namespace(), operator.groupOf(pod));
      live.addTo(id, copies);
      bound.addTo(id, pod.nodeName().isEmpty() ? 0 : copies);
    }
  }

  /**
   * An operator may make a group's other pods only once its first has a node, so the group is the
   * pods that there are. One that runs needs only those that run now to be moved.
   */
  private Pod ofCluster(Pod pod) {
    GroupOperator operator = GroupOperator.of(pod);
    if (operator == null || GroupReference.of(pod) != null) {
      return named(pod);
    }
    Owner gang = operator.groupOf(pod);
    int minimum = (pod.nodeName().isEmpty() ? live : bound).getInt(new Id(pod.namespace(), gang));
    GangMember member = new GangMember(gang, 0, 0, minimum, GangMember.Role.ANY);
    return enrol(pod, member.within(operator.topologyKey(pod)), List.of());
  }

  /** Enrols a pod in the group that it names, unless it names none or one that asks for nothing. */
  Pod named(Pod pod) {
    GroupReference reference = GroupReference.of(pod);
    if (reference == null) {
      return pod;
    }
    Owner gang = reference.gang();
    PodGroups.Declaration group =
        objects
            .find(PodGroups.Declaration.class, pod.namespace(), reference.declaration())
            .orElse(null);
    if (group == null) {
      String missing =
          "a group that is not in the input (%s %s)".formatted(gang.kind(), gang.name());
      return enrol(pod, new GangMember(gang, 0, 0, 1, GangMember.Role.ANY), List.of(missing));
    }
    List<String> unsimulated = new ArrayList<>(group.unsimulated());
    Resources asked = requested.getOrDefault(new Id(pod.namespace(), gang), Resources.NONE);
    if (group.resources().names().stream().anyMatch(r -> group.resources().get(r) > asked.get(r))) {
      unsimulated.add("a PodGroup whose minResources exceed its pods' requests");
    }
    if (group.minimum() <= 1 && group.topologyKey().isEmpty() && unsimulated.isEmpty()) {
      return pod;
    }
    String task =
        group.byTask().isEmpty() ? "" : pod.labels().getOrDefault("volcano.sh/task-spec", "");
    GangMember.Role role =
        new GangMember.Role(task, group.byTask().getOrDefault(task, 0), group.topologyKey(), false);
    return enrol(pod, new GangMember(gang, 0, 0, group.minimum(), role), unsimulated);
  }

  /** Members that shared a spec still do. */
  private Pod enrol(Pod pod, GangMember member, List<String> unsimulated) {
    PodSpec spec =
        specs.computeIfAbsent(
            List.of(pod.spec(), member, unsimulated),
            unused -> unsimulated(pod.spec().toBuilder().trait(member).build(), unsimulated));
    return pod.toBuilder().spec(spec).build();
  }

  private static PodSpec unsimulated(PodSpec spec, List<String> more) {
    return spec.toBuilder()
        .unsimulated(Stream.concat(spec.unsimulated().stream(), more.stream()).toList())
        .build();
  }
}
