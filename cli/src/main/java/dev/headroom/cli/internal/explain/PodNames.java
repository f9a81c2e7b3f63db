package dev.headroom.cli.internal.explain;

import dev.headroom.cli.internal.command.ClusterQuestion.Subject;
import dev.headroom.cli.internal.command.InputOptions;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import picocli.CommandLine.Parameters;

/** The pods and workloads that the command line names. */
final class PodNames implements InputOptions {
  @Parameters(
      paramLabel = "NAMESPACE/NAME",
      description =
          "Pods or workloads; also NAMESPACE/KIND/NAME, or NAME with -n, and * for any text."
              + " Default: those of -f, or else the pending pods, which -n narrows.")
  List<String> names = new ArrayList<>();

  private final Set<String> unsimulated = new LinkedHashSet<>();

  @Override
  public Collection<String> unsimulated() {
    return unsimulated;
  }

  /** Returns the pods that the names stand for, once each. */
  List<Asked> resolve(Subject subject, String namespace) {
    Map<Pod, Asked> all = new LinkedHashMap<>();
    for (String name : names) {
      Predicate<WorkloadId> named = parse(name, namespace);
      List<Asked> found = ofFiles(subject, named);
      found = found.isEmpty() ? ofCluster(subject, named) : found;
      if (found.isEmpty()) {
        throw new UsageException(
            "no pending or running pod, and no workload, is named "
                + (name.contains("/") ? name : namespace + "/" + name));
      }
      found.forEach(each -> all.putIfAbsent(each.pod(), each));
    }
    all.values().stream()
        .filter(each -> each.workload() != null)
        .forEach(each -> unsimulated.addAll(subject.checker().warnings(each.pod())));
    return List.copyOf(all.values());
  }

  /** Two parts may also be a kind and a name, as kubectl takes them. */
  private static Predicate<WorkloadId> parse(String name, String namespace) {
    try {
      return switch (name.split("/", -1).length) {
        case 1 -> WorkloadId.matching(namespace + "/" + name);
        case 2 -> WorkloadId.matching(name).or(WorkloadId.matching(namespace + "/" + name));
        default -> WorkloadId.matching(name);
      };
    } catch (IllegalArgumentException e) {
      throw new UsageException("'" + name + "' is not NAME, NAMESPACE/NAME or NAMESPACE/KIND/NAME");
    }
  }

  private static List<Asked> ofFiles(Subject subject, Predicate<WorkloadId> named) {
    return subject.workloads().stream()
        .filter(each -> named.test(id(each.kind(), each.template())))
        .map(each -> new Asked(each.template(), subject.snapshot(), null, null))
        .toList();
  }

  /** Pending pods come first, then a workload's next replica, and last a running pod. */
  private static List<Asked> ofCluster(Subject subject, Predicate<WorkloadId> named) {
    ClusterObjects objects = subject.cluster().objects();
    List<Asked> found = new ArrayList<>();
    Map<WorkloadId, Pod> running = new LinkedHashMap<>();
    for (Pod pod : subject.cluster().pods()) {
      WorkloadId own = id(Workload.BARE_POD, pod);
      WorkloadId workload = WorkloadId.of(pod, objects);
      if (named.test(workload) || named.test(own)) {
        if (pod.isPending()) {
          found.add(new Asked(pod, subject.snapshot(), null, null));
        } else if (subject.snapshot().nodeOf(pod.namespace(), pod.name()).isPresent()) {
          running.putIfAbsent(named.test(workload) ? workload : own, pod);
        }
      }
    }
    if (!found.isEmpty()) {
      return found;
    }
    for (Controller each : objects.list(Controller.class)) {
      WorkloadId id = new WorkloadId(each.namespace(), each.id());
      Pod template = each.template();
      if (template != null && !template.isDaemon() && named.test(id)) {
        running.remove(id);
        found.add(
            new Asked(
                template, subject.snapshot(), null, new Workload(each.id().kind(), template, 1)));
      }
    }
    for (Pod pod : running.values()) {
      ClusterSnapshot without = subject.snapshot().branch();
      without.removePod(pod.namespace(), pod.name());
      found.add(new Asked(pod.replacement(), without, pod.nodeName(), null));
    }
    return found;
  }

  private static WorkloadId id(String kind, Pod pod) {
    return new WorkloadId(pod.namespace(), new Owner(kind, pod.name()));
  }
}
