package dev.headroom.snapshot.internal.nodes;

import dev.headroom.core.Pod;
import dev.headroom.snapshot.NodeInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The pending pods that hold room on a nominated node. Immutable; there are seldom many. */
public final class Nominations {
  public static final Nominations NONE = new Nominations(List.of());

  private final List<Pod> all;
  private final Map<String, List<Pod>> byNode = new HashMap<>();
  private final Map<String, List<Pod>> byName = new HashMap<>();

  private Nominations(List<Pod> pods) {
    this.all = List.copyOf(pods);
    for (Pod pod : pods) {
      byNode.computeIfAbsent(pod.status().nominatedNode(), unused -> new ArrayList<>()).add(pod);
      byName.computeIfAbsent(pod.name(), unused -> new ArrayList<>()).add(pod);
    }
  }

  public List<Pod> all() {
    return all;
  }

  /** Returns the pods whose room on a node is held against another pod. */
  public List<Pod> ahead(Pod pod, String nodeName) {
    List<Pod> nominated = byNode.get(nodeName);
    return nominated == null
        ? List.of()
        : nominated.stream()
            .filter(
                other ->
                    other.spec().priority() >= pod.spec().priority()
                        && !is(other, pod.namespace(), pod.name()))
            .toList();
  }

  /** Adds a pod, which must not be on a node: {@code holder} is where the snapshot has it. */
  public Nominations with(Pod pod, Optional<NodeInfo> holder) {
    if (pod.status().nominatedNode().isEmpty()) {
      throw new IllegalArgumentException(
          "pod " + pod.id() + " has no nominated node in its status");
    }
    if (holder.isPresent()) {
      throw Misuse.duplicatePod(pod, holder.get().name());
    }
    List<Pod> pods = new ArrayList<>(without(pod.namespace(), pod.name()).all);
    pods.add(pod);
    return new Nominations(pods);
  }

  public boolean has(Pod pod) {
    return has(pod.namespace(), pod.name());
  }

  private boolean has(String namespace, String name) {
    List<Pod> namesakes = all.isEmpty() ? null : byName.get(name);
    return namesakes != null && namesakes.stream().anyMatch(pod -> is(pod, namespace, name));
  }

  public Nominations without(String namespace, String name) {
    if (!has(namespace, name)) {
      return this;
    }
    return new Nominations(all.stream().filter(pod -> !is(pod, namespace, name)).toList());
  }

  private static boolean is(Pod pod, String namespace, String name) {
    return pod.name().equals(name) && pod.namespace().equals(namespace);
  }
}
