package dev.headroom.kubernetes.internal.decode.gangs;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.QueueQuota;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Gives queued workloads their flavors, as Kueue's flavor assigner does within the nominal quota.
 * One serves one reading, so that a later job turns to the next flavor once the first is spent.
 */
final class QueueAdmission {
  static final String DEFAULT_QUEUE = "default";

  private final ClusterObjects objects;
  private final Map<List<Object>, Double> assigned = new HashMap<>();

  QueueAdmission(ClusterObjects objects) {
    this.objects = objects;
  }

  boolean hasDefault(String namespace) {
    return objects.find(Queues.LocalQueue.class, namespace, DEFAULT_QUEUE).isPresent();
  }

  /** Returns the ClusterQueue behind a LocalQueue's name, and warns of what else may hold a job. */
  Optional<Queues.ClusterQueue> queue(Value name, String namespace) {
    Queues.LocalQueue local =
        objects.find(Queues.LocalQueue.class, namespace, name.text()).orElse(null);
    Queues.ClusterQueue queue =
        local == null
            ? null
            : objects.find(Queues.ClusterQueue.class, local.clusterQueue()).orElse(null);
    if (local == null || queue == null) {
      String missing =
          local == null
              ? "LocalQueue " + namespace + "/" + name.text()
              : "ClusterQueue " + local.clusterQueue();
      name.unsimulated(missing + " is not in the input, so no quota is applied");
      return Optional.empty();
    }
    String its = "ClusterQueue " + queue.name();
    if (local.stopped() || queue.stopped()) {
      name.unsimulated("the queue is stopped, so Kueue would admit nothing");
    }
    if (!queue.namespaces().matches(objects.namespaceLabels(namespace))) {
      name.unsimulated(its + " does not select this namespace, so Kueue would admit nothing");
    }
    if (queue.checked()) {
      name.unsimulated("the admission checks of " + its + " are not simulated");
    }
    queue.groups().stream()
        .flatMap(List::stream)
        .filter(quota -> objects.find(Queues.Flavor.class, quota.flavor()).isEmpty())
        .forEach(
            quota -> name.unsimulated("ResourceFlavor " + quota.flavor() + " is not in the input"));
    int waiting = usage(queue).waiting();
    if (waiting > 0) {
      name.warn(
          "%s already wait%s in %s, and may be admitted first"
              .formatted(waiting == 1 ? "1 job" : waiting + " jobs", waiting == 1 ? "s" : "", its));
    }
    return Optional.of(queue);
  }

  private Queues.Usage usage(Queues.ClusterQueue queue) {
    return objects
        .find(Queues.Usage.class, queue.name())
        .orElseGet(() -> new Queues.Usage(queue.name(), Map.of(), 0));
  }

  /** Returns a workload's template with its quota, and its flavors' labels and tolerations. */
  Pod admit(Workload workload, Queues.ClusterQueue queue) {
    PodSpec spec = workload.template().spec();
    List<QueueQuota.Share> shares = new ArrayList<>();
    for (List<Queues.FlavorQuota> group : queue.groups()) {
      Queues.Flavor best = null;
      List<QueueQuota.Share> ofBest = List.of();
      double most = -1;
      for (Queues.FlavorQuota quota : group) {
        Queues.Flavor flavor =
            objects
                .find(Queues.Flavor.class, quota.flavor())
                .orElseGet(
                    () -> new Queues.Flavor(quota.flavor(), Labels.NONE, List.of(), List.of()));
        List<QueueQuota.Share> own = shares(queue, quota, spec);
        double merit = merit(queue, own, workload);
        if (!own.isEmpty() && merit > most && suits(flavor, spec)) {
          best = flavor;
          ofBest = own;
          most = merit;
        }
      }
      shares.addAll(ofBest);
      spec = best == null ? spec : onto(best, spec);
    }
    for (QueueQuota.Share share : shares) {
      assigned.merge(
          List.of(queue.name(), share),
          (double) share.takenBy(spec) * workload.replicas(),
          Double::sum);
    }
    for (String resource : spec.requests().names()) {
      if (spec.requests().get(resource) > 0
          && shares.stream().noneMatch(share -> share.resource().equals(resource))) {
        shares.add(new QueueQuota.Share("", resource, 0));
      }
    }
    QueueQuota quota = new QueueQuota(queue.name(), shares);
    return workload.template().toBuilder().spec(spec.toBuilder().trait(quota).build()).build();
  }

  private List<QueueQuota.Share> shares(
      Queues.ClusterQueue queue, Queues.FlavorQuota quota, PodSpec spec) {
    Resources reserved = usage(queue).reserved().getOrDefault(quota.flavor(), Resources.NONE);
    return quota.nominal().names().stream()
        .map(
            resource ->
                new QueueQuota.Share(
                    quota.flavor(),
                    resource,
                    Math.max(0, quota.nominal().get(resource) - reserved.get(resource))))
        .filter(share -> share.takenBy(spec) > 0)
        .toList();
  }

  /**
   * Returns 2 if a workload fits after the earlier ones, or else the part of it that fits alone.
   */
  private double merit(
      Queues.ClusterQueue queue, List<QueueQuota.Share> shares, Workload workload) {
    double alone = 1;
    boolean afterOthers = true;
    for (QueueQuota.Share share : shares) {
      double wanted =
          (double) share.takenBy(workload.template().spec()) * Math.max(1, workload.replicas());
      alone = Math.min(alone, share.free() / wanted);
      afterOthers &=
          assigned.getOrDefault(List.of(queue.name(), share), 0.0) + wanted <= share.free();
    }
    return afterOthers ? 2 : alone;
  }

  /** Of a pod's selector and affinity, only what speaks of the flavor's own labels counts. */
  private static boolean suits(Queues.Flavor flavor, PodSpec spec) {
    Labels labels = flavor.nodeLabels();
    List<Toleration> tolerations = onto(flavor, spec).tolerations();
    NodeSelector affinity = spec.nodeAffinity();
    return flavor.taints().stream()
            .allMatch(
                taint ->
                    taint.effect() == Taint.Effect.PREFER_NO_SCHEDULE
                        || taint.isToleratedBy(tolerations))
        && LabelSelector.of(spec.nodeSelector().only(labels::containsKey)).matches(labels)
        && (affinity == null
            || affinity.terms().stream()
                .anyMatch(
                    term ->
                        term.labels().stream()
                            .filter(each -> labels.containsKey(each.key()))
                            .allMatch(each -> each.accepts(labels.get(each.key())))));
  }

  private static PodSpec onto(Queues.Flavor flavor, PodSpec spec) {
    Map<String, String> selector = new HashMap<>(spec.nodeSelector());
    selector.putAll(flavor.nodeLabels());
    PodSpec.Builder builder = spec.toBuilder().nodeSelector(selector);
    flavor.tolerations().forEach(builder::tolerate);
    return builder.build();
  }
}
