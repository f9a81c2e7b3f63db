package dev.headroom.estimator;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Names what runs some pods: a Deployment or an Argo Rollout rather than its ReplicaSets, any other
 * controller, or a bare pod.
 */
public record WorkloadId(String namespace, Owner owner) implements Comparable<WorkloadId> {
  private static final String ARGO_HASH = "rollouts-pod-template-hash";
  private static final Comparator<WorkloadId> ORDER =
      Comparator.comparing(WorkloadId::namespace)
          .thenComparing(id -> id.owner.name())
          .thenComparing(id -> id.owner.kind());

  /** Returns a pod's workload. O(1). */
  public static WorkloadId of(Pod pod, ClusterObjects objects) {
    Owner owner = Controller.workloadOf(pod, objects);
    String hash = pod.labels().get(ARGO_HASH);
    if (owner == null) {
      owner = new Owner(Workload.BARE_POD, pod.name());
    } else if (hash != null && owner.name().endsWith("-" + hash)) {
      owner = new Owner("Rollout", owner.name().substring(0, owner.name().lastIndexOf("-" + hash)));
    }
    return new WorkloadId(pod.namespace(), owner);
  }

  /**
   * Parses {@code NAMESPACE/NAME} or {@code NAMESPACE/KIND/NAME}, in which a {@code *} stands for
   * any text and case does not matter.
   *
   * @throws IllegalArgumentException if the text has another form
   */
  public static Predicate<WorkloadId> matching(String pattern) {
    List<String> parts = List.of(pattern.split("/", -1));
    if (parts.size() < 2 || parts.size() > 3 || parts.contains("")) {
      throw new IllegalArgumentException(
          "'" + pattern + "' is neither NAMESPACE/NAME nor NAMESPACE/KIND/NAME");
    }
    Predicate<String> namespace = glob(parts.get(0));
    Predicate<String> kind = glob(parts.size() == 3 ? parts.get(1) : "*");
    Predicate<String> name = glob(parts.get(parts.size() - 1));
    return id ->
        namespace.test(id.namespace) && kind.test(id.owner.kind()) && name.test(id.owner.name());
  }

  private static Predicate<String> glob(String text) {
    String regex =
        Stream.of(text.split("\\*+", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE).asMatchPredicate();
  }

  @Override
  public int compareTo(WorkloadId other) {
    return ORDER.compare(this, other);
  }

  /** Returns {@code namespace/name}. */
  @Override
  public String toString() {
    return namespace + "/" + owner.name();
  }
}
