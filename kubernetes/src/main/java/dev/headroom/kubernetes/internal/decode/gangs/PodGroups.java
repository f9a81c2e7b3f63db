package dev.headroom.kubernetes.internal.decode.gangs;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Decodes the objects that give a gang's minimum: three kinds named PodGroup, and a Workload. */
public final class PodGroups {
  static final String KUBERNETES = "scheduling.k8s.io";
  static final String COSCHEDULING = "scheduling.x-k8s.io";
  static final String VOLCANO = "scheduling.volcano.sh";

  /** An object's fields are chosen by its kind's name, before its group is known. */
  private static final String FIELDS =
      "spec?{parentCompositePodGroupName minMember minTaskMember minResources networkTopology{mode}"
          + " subGroupPolicy{name} schedulingPolicy!{basic gang!{minCount}}"
          + " schedulingConstraints!{topology!{key}} resourceClaims{name}}";

  /** Of one group's versions, the newest comes first. */
  public static final List<Kind> KINDS =
      List.of(
          podGroup(KUBERNETES + "/v1beta1", PodGroups::ofKubernetes),
          podGroup(KUBERNETES + "/v1alpha3", PodGroups::ofKubernetes),
          podGroup(KUBERNETES + "/v1alpha2", PodGroups::ofKubernetes),
          podGroup(COSCHEDULING + "/v1alpha1", (o, into) -> into.add(ofPlugin(o, COSCHEDULING))),
          podGroup(VOLCANO + "/v1beta1", (o, into) -> into.add(ofPlugin(o, VOLCANO))),
          Kind.of(
              KUBERNETES + "/v1alpha1",
              "Workload",
              "workloads",
              "spec?{podGroups!{name policy!{basic gang!{minCount}}}}",
              PodGroups::ofWorkload));

  /**
   * What a group of pods must reach.
   *
   * @param name see {@link GroupReference#declaration}
   * @param byTask Volcano's minimum for each task
   * @param resources what must be free before the group starts
   * @param unsimulated the features in use that are not simulated
   */
  record Declaration(
      String namespace,
      String name,
      int minimum,
      String topologyKey,
      Map<String, Integer> byTask,
      Resources resources,
      List<String> unsimulated)
      implements ClusterObject {}

  private PodGroups() {}

  private static Kind podGroup(String apiVersion, Kind.Decoder decoder) {
    return Kind.of(apiVersion, "PodGroup", "podgroups", FIELDS, decoder);
  }

  private static void ofKubernetes(Value object, Decoded into) {
    Value spec = object.get("spec");
    if (spec.has("minMember")) {
      throw spec.get("minMember")
          .error("belongs in a PodGroup of " + COSCHEDULING + " or " + VOLCANO);
    }
    List<String> unsimulated = new ArrayList<>();
    if (spec.has("parentCompositePodGroupName")) {
      unsimulated.add("a CompositePodGroup");
    }
    if (spec.get("resourceClaims").size() > 0) {
      unsimulated.add("resource claims that its PodGroup shares");
    }
    into.add(
        new Declaration(
            object.namespace(),
            KUBERNETES + "/" + object.name(),
            minCount(spec.get("schedulingPolicy")),
            topologyKey(spec),
            Map.of(),
            Resources.NONE,
            unsimulated));
  }

  private static int minCount(Value policy) {
    return policy.required().has("gang")
        ? policy.get("gang").get("minCount").required().integer(1, 1, Integer.MAX_VALUE)
        : 0;
  }

  /** Returns the label that {@code schedulingConstraints} confines a group to, if any. */
  static String topologyKey(Value holder) {
    Value topology = holder.get("schedulingConstraints").get("topology");
    if (topology.list().size() > 1) {
      throw topology.error("may have only one constraint");
    }
    return topology.list().isEmpty() ? "" : topology.list().get(0).get("key").required().text();
  }

  /** From 1.36 on, a Workload holds only templates for PodGroups, and this finds none. */
  private static void ofWorkload(Value object, Decoded into) {
    for (Value group : object.get("spec").get("podGroups").list()) {
      into.add(
          new Declaration(
              object.namespace(),
              KUBERNETES + "/" + object.name() + "/" + group.get("name").required().text(),
              minCount(group.get("policy")),
              "",
              Map.of(),
              Resources.NONE,
              List.of()));
    }
  }

  private static Declaration ofPlugin(Value object, String group) {
    Value spec = object.get("spec");
    if (spec.has("schedulingPolicy")) {
      throw spec.get("schedulingPolicy").error("belongs in a PodGroup of " + KUBERNETES);
    }
    int minimum = spec.get("minMember").integer(0, 0, Integer.MAX_VALUE);
    Map<String, Integer> byTask = new HashMap<>();
    for (Value task : spec.get("minTaskMember").fields()) {
      byTask.put(task.key(), task.integer(0, 0, Integer.MAX_VALUE));
    }
    List<String> unsimulated = new ArrayList<>();
    if (spec.has("networkTopology")
        && !spec.get("networkTopology").get("mode").text().equals("soft")) {
      unsimulated.add("Volcano's networkTopology");
    }
    if (spec.get("subGroupPolicy").size() > 0) {
      unsimulated.add("Volcano's subGroupPolicy");
    }
    // Volcano heeds the tasks' minimums only if the group's covers their sum.
    boolean heeded = byTask.values().stream().mapToLong(count -> count).sum() <= minimum;
    return new Declaration(
        object.namespace(),
        group + "/" + object.name(),
        minimum,
        "",
        heeded ? byTask : Map.of(),
        spec.get("minResources").resources().only(PodGroups::isRequested),
        unsimulated);
  }

  /** Volcano also lists the names under which quotas count a pod. */
  private static boolean isRequested(String resource) {
    return Stream.of("requests.", "limits.", "count/", Resources.PODS)
        .noneMatch(resource::startsWith);
  }
}
