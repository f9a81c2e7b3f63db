package dev.headroom.kubernetes.internal.decode.gangs;

import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodTrait;
import dev.headroom.kubernetes.internal.syntax.Value;
import org.jspecify.annotations.Nullable;

/**
 * The group that a pod names.
 *
 * @param declaration the key of the object that gives its minimum: its API group and its name
 */
public record GroupReference(Owner gang, String declaration) implements PodTrait {
  /** The fields of a pod's spec, in the spellings of 1.35 and of later versions. */
  public static final String FIELDS =
      "workloadRef!{name podGroup podGroupReplicaKey} schedulingGroup!{podGroupName}";

  /** Gives a spec the group that its fields name, if they name one. */
  public static void decode(Value spec, PodSpec.Builder into) {
    if (spec.has("schedulingGroup")) {
      String name = spec.get("schedulingGroup").get("podGroupName").required().text();
      into.trait(podGroup(PodGroups.KUBERNETES, name));
    } else if (spec.has("workloadRef")) {
      Value written = spec.get("workloadRef");
      String group =
          written.get("name").required().text() + "/" + written.get("podGroup").required().text();
      String replica = written.get("podGroupReplicaKey").text();
      into.trait(
          new GroupReference(
              new Owner("Workload", replica.isEmpty() ? group : group + "/" + replica),
              PodGroups.KUBERNETES + "/" + group));
    }
  }

  /** Returns the group that a pod names in its spec, a label or an annotation, or null. */
  static @Nullable GroupReference of(Pod pod) {
    GroupReference own = pod.spec().trait(GroupReference.class);
    if (own != null) {
      return own;
    }
    String name = pod.labels().get(PodGroups.COSCHEDULING + "/pod-group");
    if (name != null && !name.isEmpty()) {
      return podGroup(PodGroups.COSCHEDULING, name);
    }
    name = pod.annotations().get("scheduling.k8s.io/group-name");
    name = name != null ? name : pod.annotations().get("scheduling.volcano.sh/group-name");
    return name == null || name.isEmpty() ? null : podGroup(PodGroups.VOLCANO, name);
  }

  /** The three kinds may share a name, so all but Kubernetes' own are given with their group. */
  private static GroupReference podGroup(String group, String name) {
    String kind = group.equals(PodGroups.KUBERNETES) ? "PodGroup" : "PodGroup." + group;
    return new GroupReference(new Owner(kind, name), group + "/" + name);
  }
}
