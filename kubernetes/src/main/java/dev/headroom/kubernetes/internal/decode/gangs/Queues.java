package dev.headroom.kubernetes.internal.decode.gangs;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.SelectorDecoder;
import dev.headroom.kubernetes.internal.decode.Taints;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Decodes Kueue's queues and flavors. */
public final class Queues {
  static final String PREFIX = "kueue.x-k8s.io/";

  /** Of a kind's versions, the newest comes first. */
  public static final List<Kind> KINDS =
      Stream.of(PREFIX + "v1beta2", PREFIX + "v1beta1")
          .flatMap(
              version ->
                  Stream.of(
                      Kind.of(
                          version,
                          "LocalQueue",
                          "localqueues",
                          "spec?{clusterQueue stopPolicy}",
                          Queues::localQueue),
                      Kind.of(
                          version,
                          "ClusterQueue",
                          "clusterqueues",
                          "spec?{resourceGroups!{-coveredResources flavors!{name resources!{name"
                              + " nominalQuota -borrowingLimit -lendingLimit}}} namespaceSelector"
                              + " stopPolicy admissionChecks admissionChecksStrategy}"
                              + " status{pendingWorkloads flavorsReservation{name resources{name"
                              + " total}}}",
                          Queues::clusterQueue),
                      Kind.of(
                          version,
                          "ResourceFlavor",
                          "resourceflavors",
                          "spec?{nodeLabels nodeTaints!{key value effect -timeAdded} "
                              + (Taints.TOLERATIONS + "}"),
                          Queues::flavor)))
          .toList();

  record LocalQueue(String namespace, String name, String clusterQueue, boolean stopped)
      implements ClusterObject {}

  /** The nominal quota of one flavor, for each resource of one group. */
  record FlavorQuota(String flavor, Resources nominal) {}

  /**
   * A ClusterQueue's spec.
   *
   * @param groups for each set of resources that share a flavor, the flavors in order
   * @param checked whether it has admission checks
   */
  record ClusterQueue(
      String name,
      List<List<FlavorQuota>> groups,
      LabelSelector namespaces,
      boolean stopped,
      boolean checked)
      implements ClusterObject {}

  /**
   * A ClusterQueue's status, apart so that applying the queue's manifest keeps it.
   *
   * @param reserved by flavor
   */
  record Usage(String name, Map<String, Resources> reserved, int waiting)
      implements ClusterObject {}

  record Flavor(String name, Labels nodeLabels, List<Taint> taints, List<Toleration> tolerations)
      implements ClusterObject {}

  private Queues() {}

  private static void localQueue(Value object, Decoded into) {
    Value spec = object.get("spec");
    String clusterQueue = spec.get("clusterQueue").text();
    into.add(new LocalQueue(object.namespace(), object.name(), clusterQueue, isStopped(spec)));
  }

  private static boolean isStopped(Value spec) {
    return !spec.get("stopPolicy").text("None").equals("None");
  }

  private static void clusterQueue(Value object, Decoded into) {
    Value spec = object.get("spec");
    into.add(
        new ClusterQueue(
            object.name(),
            spec.get("resourceGroups").list(group -> group.get("flavors").list(Queues::quota)),
            SelectorDecoder.labels(spec.get("namespaceSelector")),
            isStopped(spec),
            spec.get("admissionChecks").size() > 0
                || spec.get("admissionChecksStrategy").get("admissionChecks").size() > 0));
    Value status = object.get("status");
    if (status.size() > 0) {
      Map<String, Resources> reserved = new HashMap<>();
      for (Value flavor : status.get("flavorsReservation").list()) {
        reserved.put(flavor.get("name").text(), amounts(flavor, "total"));
      }
      into.add(new Usage(object.name(), reserved, status.get("pendingWorkloads").integer(0)));
    }
  }

  private static FlavorQuota quota(Value flavor) {
    return new FlavorQuota(flavor.get("name").required().text(), amounts(flavor, "nominalQuota"));
  }

  private static Resources amounts(Value flavor, String field) {
    Resources all = Resources.NONE;
    for (Value each : flavor.get("resources").list()) {
      Resources before = all;
      String name = each.get("name").required().text();
      Value amount = each.get(field);
      all =
          amount.isPresent()
              ? amount.check(() -> before.with(name, amount.quantity()))
              : all.with(name, 0);
    }
    return all;
  }

  private static void flavor(Value object, Decoded into) {
    Value spec = object.get("spec");
    into.add(
        new Flavor(
            object.name(),
            spec.get("nodeLabels").labels(),
            spec.get("nodeTaints").list(Taints::taint),
            spec.get("tolerations").list(Taints::toleration)));
  }
}
