package dev.headroom.kubernetes.internal.decode.pods;

import dev.headroom.core.Features;
import dev.headroom.core.PodSpec;
import dev.headroom.core.RequiredFeatures;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Infers the features that a pod's node must declare, as component-helpers does. */
public final class NodeFeatures {
  static final String CONTAINER_FIELDS =
      "restartPolicyRules{action} volumeMounts{bindMountOptions}";

  private static final String RESTART_ALL = "RestartAllContainersOnContainerExits";
  private static final String USER_NAMESPACES = "UserNamespacesHostNetworkSupport";
  private static final String BIND_OPTIONS = "VolumeBindMountOptions";
  private static final Map<String, Integer> SINCE =
      Map.of(RESTART_ALL, 35, USER_NAMESPACES, 36, BIND_OPTIONS, 37);

  private NodeFeatures() {}

  /** Returns the first minor version whose scheduler asks for a feature. */
  public static int since(String feature) {
    return SINCE.getOrDefault(feature, Features.OLDEST);
  }

  static void decode(Value spec, PodSpec.Builder into) {
    Set<String> names = new HashSet<>();
    if (spec.get("hostNetwork").bool() && spec.has("hostUsers") && !spec.get("hostUsers").bool()) {
      names.add(USER_NAMESPACES);
    }
    for (String list : List.of("initContainers", "containers")) {
      for (Value container : spec.get(list).list()) {
        for (Value rule : container.get("restartPolicyRules").list()) {
          if (rule.get("action").text().equals("RestartAllContainers")) {
            names.add(RESTART_ALL);
          }
        }
        for (Value mount : container.get("volumeMounts").list()) {
          if (mount.get("bindMountOptions").size() > 0) {
            names.add(BIND_OPTIONS);
          }
        }
      }
    }
    if (!names.isEmpty()) {
      into.trait(new RequiredFeatures(names));
    }
  }
}
