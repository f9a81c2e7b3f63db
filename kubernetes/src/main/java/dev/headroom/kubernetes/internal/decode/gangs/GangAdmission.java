package dev.headroom.kubernetes.internal.decode.gangs;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.GangMember;
import dev.headroom.core.Owner;
import dev.headroom.core.PartOf;
import dev.headroom.core.Pod;
import dev.headroom.core.QueueQuota;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts the workloads of manifests into gangs and queues. A pod is in one gang, the first of: the
 * group that it names, the one that its kind or its Job declares, and the job that Kueue admits.
 */
public final class GangAdmission {
  private static final String QUEUE_NAME = Queues.PREFIX + "queue-name";
  private static final String REQUIRED_TOPOLOGY = Queues.PREFIX + "podset-required-topology";

  /** The kinds, beside jobs, that Kueue puts in a namespace's default queue. */
  private static final Set<String> QUEUED_KINDS =
      Set.of(
          "Pod",
          "Deployment",
          "StatefulSet",
          "JobSet",
          "LeaderWorkerSet",
          "RayCluster",
          "RayService",
          "SparkApplication");

  /**
   * One workload of a manifest.
   *
   * @param gang what its row in the table of kinds says of gangs, filled in; absent if nothing
   */
  public record Part(Workload workload, Value gang) {}

  /** A membership whose minimum may have to wait for the other parts; -1 asks for all of them. */
  private record Draft(Owner gang, int perGang, int minimum, String role, int roleMinimum) {}

  private final Memberships memberships;
  private final QueueAdmission queues;
  private final List<Pod> running;
  private final List<Workload> workloads = new ArrayList<>();

  /** The places of the workloads that name a group, whose other members may be still to come. */
  private final List<Integer> naming = new ArrayList<>();

  private final Set<List<Object>> names = new HashSet<>();

  /** Takes the cluster's objects with the manifests' among them, and the cluster's pods. */
  public GangAdmission(ClusterObjects objects, List<Pod> running) {
    this.memberships = new Memberships(objects);
    this.queues = new QueueAdmission(objects);
    this.running = running;
  }

  /** Adds a manifest's workloads, of which there must be one. */
  public void add(Value manifest, String name, List<Part> parts) {
    Owner object = unique(manifest, name);
    Value label = queueName(manifest, parts.get(0).workload().template());
    Optional<Queues.ClusterQueue> queue =
        label.isPresent() ? queues.queue(label, manifest.namespace()) : Optional.empty();
    List<@Nullable Draft> drafts = new ArrayList<>();
    parts.forEach(part -> drafts.add(draft(manifest, object, part, label.isPresent())));
    for (int i = 0; i < parts.size(); i++) {
      Workload workload = parts.get(i).workload();
      Pod pod = workload.template();
      pod = queue.map(each -> queues.admit(workload, each)).orElse(pod);
      GroupOperator operator = parts.get(i).gang().isPresent() ? GroupOperator.of(pod) : null;
      pod = operator == null ? pod : operator.admit(pod);
      if (parts.size() > 1) {
        pod = pod.toBuilder().editSpec(spec -> spec.trait(new PartOf(object))).build();
      }
      Draft draft = drafts.get(i);
      if (draft != null) {
        pod = member(manifest, pod, draft, drafts, parts).enrol(pod);
      }
      workloads.add(new Workload(workload.kind(), pod, workload.replicas()));
      if (GroupReference.of(pod) != null) {
        memberships.count(pod, workload.replicas());
        if (!topologyKey(manifest, pod).isEmpty()) {
          manifest.unsimulated("its own topology is not simulated for pods that name a PodGroup");
        }
        naming.add(workloads.size() - 1);
      }
    }
  }

  /** Returns the name of the LocalQueue in which a manifest waits; absent if there is none. */
  private Value queueName(Value manifest, Pod pod) {
    String kind = manifest.get("kind").text();
    Value job = kind.equals("CronJob") ? manifest.get("spec").get("jobTemplate") : manifest;
    Value label = job.get("metadata").get("labels").get(QUEUE_NAME);
    String name = pod.labels().get(QUEUE_NAME);
    if (name == null
        && queues.hasDefault(manifest.namespace())
        && (kind.endsWith("Job") || QUEUED_KINDS.contains(kind))
        && !Kind.groupOf(manifest).equals("batch.volcano.sh")) {
      name = QueueAdmission.DEFAULT_QUEUE;
    }
    return label.isPresent() || name == null ? label : Values.text(manifest, name);
  }

  /** Returns all the workloads, in their order. */
  public List<Workload> finish() {
    if (!naming.isEmpty()) {
      memberships.count(running);
      naming.forEach(index -> workloads.set(index, named(workloads.get(index))));
    }
    return workloads;
  }

  /** An object that is given twice has its gangs twice. */
  private Owner unique(Value manifest, String name) {
    Owner object = new Owner(manifest.get("kind").text(), name);
    for (int copy = 2; !names.add(List.of(manifest.namespace(), object)); copy++) {
      object = new Owner(object.kind(), name + "#" + copy);
    }
    return object;
  }

  private Workload named(Workload workload) {
    Pod pod = memberships.named(workload.template());
    if (GangMember.of(pod) == null && pod.spec().trait(QueueQuota.class) != null) {
      // Only a gang's turn looks at the quota.
      Owner alone = new Owner(workload.kind(), pod.name());
      pod = new GangMember(alone, 0, 0, workload.replicas(), GangMember.Role.ANY).enrol(pod);
    }
    return new Workload(workload.kind(), pod, workload.replicas());
  }

  private static Value jobSpec(Value manifest) {
    Value spec = manifest.get("spec");
    return manifest.get("kind").text().equals("CronJob")
        ? spec.get("jobTemplate").get("spec")
        : spec;
  }

  /** Returns the scheduling that one of Kubernetes' own Jobs asks for; absent for other kinds. */
  private static Value scheduling(Value manifest) {
    return Kind.isCustom(manifest) || !manifest.get("kind").text().endsWith("Job")
        ? Values.absent(manifest)
        : jobSpec(manifest).get("scheduling");
  }

  private static @Nullable Draft draft(Value manifest, Owner object, Part part, boolean queued) {
    Pod pod = part.workload().template();
    if (GroupReference.of(pod) != null) {
      return null;
    }
    Value row = part.gang();
    // Kueue admits a JobSet whole, but one gang cannot hold domains for many of its Jobs.
    boolean admittedWhole =
        queued
            && GroupOperator.of(pod) == GroupOperator.JOB_SET
            && GroupOperator.JOB_SET.topologyKey(pod).isEmpty();
    if (row.isPresent() && !admittedWhole) {
      String name = row.get("name").text().toLowerCase(Locale.ROOT);
      return new Draft(
          new Owner(object.kind(), name.isEmpty() ? object.name() : object.name() + "/" + name),
          count(row.get("size"), 0),
          count(row.get("minimum"), -1),
          row.has("ownMinimum") ? pod.name() : "",
          count(row.get("ownMinimum"), -1));
    }
    Value scheduling = scheduling(manifest);
    if (scheduling.get("resourceClaims").size() > 0) {
      scheduling
          .get("resourceClaims")
          .unsimulated("claims that a Job's pods share are not simulated");
    }
    Value policy = scheduling.get("schedulingPolicy");
    Value annotated =
        manifest.get("metadata").get("annotations").get(PodGroups.VOLCANO + "/group-min-member");
    if (policy.has("gang") || annotated.isPresent()) {
      Value minimum = policy.has("gang") ? policy.get("gang").get("minCount") : annotated;
      return new Draft(object, 0, count(minimum, -1), "", -1);
    }
    if (queued) {
      return queuedAs(object, pod);
    }
    return PodGroups.topologyKey(scheduling).isEmpty() ? null : new Draft(object, 0, 0, "", -1);
  }

  /** Kueue admits a job whole, a Deployment pod by pod, and bare pods by their group. */
  private static Draft queuedAs(Owner object, Pod pod) {
    String group = pod.labels().get(Queues.PREFIX + "pod-group-name");
    String total = pod.annotations().getOrDefault(Queues.PREFIX + "pod-group-total-count", "");
    if (group != null && total.matches("\\d{1,9}")) {
      return new Draft(new Owner("Pods", group), 0, Integer.parseInt(total), "", -1);
    }
    return new Draft(object, object.kind().equals("Deployment") ? 1 : 0, -1, "", -1);
  }

  private static int count(Value count, int fallback) {
    return count.isPresent() ? count.integer(0, 0, Integer.MAX_VALUE) : fallback;
  }

  private static GangMember member(
      Value manifest, Pod pod, Draft draft, List<@Nullable Draft> drafts, List<Part> parts) {
    long least = 0;
    long ofRoles = 0;
    for (int i = 0; i < parts.size(); i++) {
      Draft other = drafts.get(i);
      if (other != null && other.gang().equals(draft.gang())) {
        int size = other.perGang() > 0 ? other.perGang() : parts.get(i).workload().replicas();
        least += other.roleMinimum() < 0 ? size : other.roleMinimum();
        ofRoles += Math.max(0, other.roleMinimum());
      }
    }
    int minimum = draft.minimum() < 0 ? (int) Math.min(least, Integer.MAX_VALUE) : draft.minimum();
    String key = topologyKey(manifest, pod);
    GroupOperator operator = GroupOperator.of(pod);
    boolean exclusive = operator != null && !operator.topologyKey(pod).isEmpty();
    // Kueue confines each pod set by itself, unless they name one group.
    boolean byPodSet = !exclusive && pod.annotations().containsKey(REQUIRED_TOPOLOGY);
    String role =
        byPodSet && draft.role().isEmpty()
            ? pod.annotations()
                .getOrDefault(
                    Queues.PREFIX + "podset-group-name", parts.size() > 1 ? pod.name() : "")
            : draft.role();
    // As in Volcano, the roles' minimums count only if the gang's covers their sum.
    int roleMinimum = ofRoles <= minimum ? Math.max(0, draft.roleMinimum()) : 0;
    return new GangMember(
        draft.gang(),
        0,
        draft.perGang(),
        minimum,
        new GangMember.Role(role, roleMinimum, key, exclusive));
  }

  /** Returns the label that a workload's own manifest confines it to, or an empty string. */
  private static String topologyKey(Value manifest, Pod pod) {
    if (pod.annotations().keySet().stream()
        .anyMatch(key -> key.startsWith(Queues.PREFIX + "podset-slice-required-topology"))) {
      manifest.unsimulated("the topology that Kueue requires of its slices is not simulated");
    }
    GroupOperator operator = GroupOperator.of(pod);
    List<String> keys =
        Stream.of(
                operator == null ? "" : operator.topologyKey(pod),
                PodGroups.topologyKey(scheduling(manifest)),
                pod.annotations().getOrDefault(REQUIRED_TOPOLOGY, ""))
            .filter(key -> !key.isEmpty())
            .toList();
    if (keys.size() > 1) {
      manifest.unsimulated(
          "is confined in two ways, of which only " + keys.get(0) + " is simulated");
    }
    return keys.isEmpty() ? "" : keys.get(0);
  }
}
