package dev.headroom.kubernetes.internal.decode.nodes;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.NodeLoad;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decodes measured load, from Koordinator or from metrics-server. */
public final class Metrics {
  private static final String SERVER = "metrics.k8s.io/v1beta1";

  public static final Kind KOORDINATOR =
      Kind.of(
          "slo.koordinator.sh/v1alpha1",
          "NodeMetric",
          "nodemetrics",
          "spec{metricCollectPolicy{reportIntervalSeconds}} status{updateTime"
              + " nodeMetric{nodeUsage{resources} systemUsage{resources}"
              + " aggregatedNodeUsages{duration usage}}"
              + " podsMetric{namespace name priority podUsage{resources}}}",
          (object, into) -> into.add(report(object)));

  public static final Kind NODES =
      Kind.of(
          SERVER,
          "NodeMetrics",
          "nodes",
          "timestamp window usage",
          (object, into) ->
              into.add(
                  new NodeSample(
                      object.name(),
                      object.get("timestamp").instant(),
                      object.get("window").duration(NodeLoad.DEFAULT_INTERVAL),
                      object.get("usage").resources())));

  public static final Kind PODS =
      Kind.of(
          SERVER,
          "PodMetrics",
          "pods",
          "containers{usage}",
          (object, into) ->
              into.add(
                  new PodSample(
                      object.namespace(), object.name(), object.check(() -> sum(object)))));

  private record NodeSample(String name, @Nullable Instant time, Duration window, Resources usage)
      implements ClusterObject {}

  private record PodSample(String namespace, String name, Resources usage)
      implements ClusterObject {}

  private Metrics() {}

  private static Resources sum(Value pod) {
    Resources sum = Resources.NONE;
    for (Value container : pod.get("containers").list()) {
      sum = sum.plus(container.get("usage").resources());
    }
    return sum;
  }

  private static NodeLoad report(Value object) {
    Value status = object.get("status");
    Value node = status.get("nodeMetric");
    List<NodeLoad.Aggregate> aggregates = new ArrayList<>();
    for (Value window : node.get("aggregatedNodeUsages").list()) {
      Duration length = window.get("duration").duration(Duration.ZERO);
      for (NodeLoad.Statistic statistic : NodeLoad.Statistic.values()) {
        Value usage = window.get("usage").get(statistic.name().toLowerCase(Locale.ROOT));
        aggregates.add(new NodeLoad.Aggregate(statistic, length, amounts(usage)));
      }
    }
    Value interval = object.get("spec").get("metricCollectPolicy").get("reportIntervalSeconds");
    return new NodeLoad(
        object.name(),
        status.get("updateTime").instant(),
        Duration.ofSeconds(interval.longInteger(NodeLoad.DEFAULT_INTERVAL.toSeconds())),
        node.isPresent() ? amounts(node.get("nodeUsage")) : null,
        amounts(node.get("systemUsage")),
        aggregates,
        status.get("podsMetric").list(Metrics::share));
  }

  private static NodeLoad.PodUsage share(Value pod) {
    return new NodeLoad.PodUsage(
        pod.get("namespace").sharedText(),
        pod.get("name").text(),
        amounts(pod.get("podUsage")),
        pod.get("priority").text().equals("koord-prod"));
  }

  private static Resources amounts(Value usage) {
    return usage.get("resources").resources();
  }

  /** Gives each node one report, Koordinator's if it has both, with the shares of its pods. */
  public static void join(
      ClusterObjects read, Collection<Pod> pods, ClusterObjects.Builder joined) {
    read.list(PodSample.class)
        .forEach(sample -> joined.remove(PodSample.class, sample.namespace(), sample.name()));
    if (read.list(NodeLoad.class).isEmpty() && read.list(NodeSample.class).isEmpty()) {
      return;
    }
    Map<String, List<Pod>> byNode =
        pods.stream()
            .filter(pod -> !pod.status().isFinished())
            .collect(Collectors.groupingBy(Pod::nodeName));
    for (NodeSample node : read.list(NodeSample.class)) {
      List<NodeLoad.PodUsage> shares = new ArrayList<>();
      for (Pod pod : byNode.getOrDefault(node.name(), List.of())) {
        // metrics-server knows no classes, so it never contradicts a prod pod.
        read.find(PodSample.class, pod.namespace(), pod.name())
            .map(it -> new NodeLoad.PodUsage(it.namespace(), it.name(), it.usage(), true))
            .ifPresent(shares::add);
      }
      joined.remove(NodeSample.class, "", node.name());
      joined.add(
          new NodeLoad(
              node.name(),
              node.time(),
              node.window(),
              node.usage(),
              Resources.NONE,
              List.of(),
              shares));
    }
    for (NodeLoad report : read.list(NodeLoad.class)) {
      joined.add(report.among(byNode.getOrDefault(report.name(), List.of())));
    }
  }
}
