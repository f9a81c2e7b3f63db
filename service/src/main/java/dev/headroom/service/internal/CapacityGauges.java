package dev.headroom.service.internal;

import dev.headroom.core.Resources;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.capacity.CapacityReport;
import dev.headroom.estimator.capacity.CapacityReport.Area;
import dev.headroom.estimator.capacity.CapacityReport.Risk;
import dev.headroom.estimator.capacity.CapacityReport.Room;
import dev.headroom.estimator.capacity.CapacityReport.Savings;
import dev.headroom.estimator.capacity.CapacityReport.ZoneLoss;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A capacity report as gauges, of which there are a bounded number however large the cluster is.
 */
public final class CapacityGauges {
  private static final int MOST_AREAS = 200;
  private static final int MOST_RESOURCES = 8;
  private static final int MOST_WORKLOADS = 100;
  private static final int MOST_RISKS_OF_A_KIND = 50;
  private static final Pattern UNPRINTABLE = Pattern.compile("\\p{C}");
  private static final List<String> USUAL_RESOURCES =
      List.of(Resources.CPU, Resources.MEMORY, Resources.PODS);

  private final Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();

  /** Takes the series of one gauge. */
  private interface Series {
    void add(double value, String... labelsAndValues);
  }

  private CapacityGauges() {}

  public static MetricSnapshots of(CapacityReport report, Instant time) {
    CapacityGauges all = new CapacityGauges();
    all.gauge("report_timestamp_seconds", "When the cluster was as the report says.")
        .add((double) time.getEpochSecond());
    all.gauge("report_unsimulated", "The things that the report leaves out, or cannot simulate.")
        .add(report.unsimulated().size());
    all.areas(report);
    all.workloads(report);
    all.risks(report);
    report.savings().ifPresent(all::savings);
    MetricSnapshots.Builder snapshots = MetricSnapshots.builder();
    all.gauges.values().forEach(each -> snapshots.metricSnapshot(each.build()));
    return snapshots.build();
  }

  private Series gauge(String name, String help) {
    return (value, labels) ->
        gauges
            .computeIfAbsent(
                name, unused -> GaugeSnapshot.builder().name("headroom_" + name).help(help))
            .dataPoint(
                GaugeDataPointSnapshot.builder()
                    .labels(
                        Labels.of(
                            Stream.of(labels).map(CapacityGauges::visible).toArray(String[]::new)))
                    .value(value)
                    .build());
  }

  /** The format escapes quotes and line feeds, but not what would steer a terminal. */
  private static String visible(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(found -> "<U+%04X>".formatted(found.group().codePointAt(0)));
  }

  /** Returns the head of a list, and counts the rest. */
  private <T> List<T> first(List<T> items, int most, String list) {
    gauge("report_omitted", "The entries of a list that have no series, to bound their number.")
        .add(Math.max(0, items.size() - most), "list", list);
    return items.subList(0, Math.min(most, items.size()));
  }

  private void areas(CapacityReport report) {
    List<String> resources =
        first(
            report.total().allocatable().names().stream()
                .sorted(
                    Comparator.comparing((String name) -> !USUAL_RESOURCES.contains(name))
                        .thenComparing(name -> !name.contains("gpu")))
                .toList(),
            MOST_RESOURCES,
            "resources");
    List<Area> largestFirst =
        report.areas().stream().sorted(Comparator.comparingInt(area -> -area.nodes())).toList();
    for (Area area : first(largestFirst, MOST_AREAS, "areas")) {
      String[] place = {"pool", area.pool(), "zone", area.zone()};
      gauge("nodes", "The nodes of a pool in a zone.").add(area.nodes(), place);
      gauge("closed_nodes", "The nodes that are cordoned or not ready.")
          .add(area.closedNodes(), place);
      for (String name : resources) {
        if (area.allocatable().has(name)) {
          String[] labels = {"pool", area.pool(), "zone", area.zone(), "resource", name};
          ToDoubleFunction<Resources> amount =
              all -> all.get(name) / (name.equals(Resources.CPU) ? 1e3 : 1);
          gauge("allocatable", "What the nodes offer, in cores, bytes or units.")
              .add(amount.applyAsDouble(area.allocatable()), labels);
          gauge("requested", "What their pods request.")
              .add(amount.applyAsDouble(area.requested()), labels);
          gauge("free", "What is free on the nodes that take pods.")
              .add(amount.applyAsDouble(area.free()), labels);
          gauge("stranded", "What is free, but in pieces too small for the pool's pods.")
              .add(amount.applyAsDouble(area.stranded()), labels);
          if (!name.equals(Resources.PODS)) {
            gauge("largest_pod", "The requests of the largest pod that fits.")
                .add(amount.applyAsDouble(area.largestPod()), labels);
          }
        }
      }
    }
  }

  private void workloads(CapacityReport report) {
    for (Room each : first(report.workloads(), MOST_WORKLOADS, "workloads")) {
      WorkloadId id = each.workload();
      String[] labels = {
        "namespace", id.namespace(), "kind", id.owner().kind(), "name", id.owner().name()
      };
      gauge("workload_replicas", "The replicas that one of the tightest workloads wants.")
          .add(each.replicas(), labels);
      gauge("workload_room", "How many more of its replicas are sure to fit.")
          .add(each.room(), labels);
    }
    Series pending = gauge("pending_pods", "The pods that wait for a node.");
    pending.add(report.pending().fitting(), "state", "fitting");
    pending.add(report.pending().setAside(), "state", "set-aside");
    pending.add(report.pending().unschedulable(), "state", "unschedulable");
  }

  private void risks(CapacityReport report) {
    for (Risk.Kind kind : Risk.Kind.values()) {
      List<Risk> risks = report.risks(kind);
      long severe = risks.stream().filter(Risk::severe).count();
      Series count = gauge("risks", "The workloads or budgets that are at risk.");
      if (!risks.isEmpty() || !report.unknownRisks().contains(kind)) {
        count.add((double) severe, "risk", kind.toString(), "severe", "true");
        count.add((double) (risks.size() - severe), "risk", kind.toString(), "severe", "false");
      }
      for (Risk risk : first(risks, MOST_RISKS_OF_A_KIND, kind.toString())) {
        WorkloadId id = risk.subject();
        gauge("risk_pods", "The pods that one of the worst risks concerns.")
            .add(
                risk.pods(),
                "risk",
                kind.toString(),
                "severe",
                String.valueOf(risk.severe()),
                "namespace",
                id.namespace(),
                "kind",
                id.owner().kind(),
                "name",
                id.owner().name());
      }
    }
    for (ZoneLoss loss : first(report.zoneLosses(), MOST_AREAS, "zones")) {
      gauge("zone_loss_unschedulable_pods", "The pods that would find no node if a zone were lost.")
          .add(loss.unschedulable(), "zone", loss.zone());
    }
  }

  private void savings(Savings savings) {
    gauge("hourly_cost", "What the nodes that have a price cost.").add(savings.costPerHour());
    gauge("hourly_savings", "What a consolidation was found to save.").add(savings.perHour());
    gauge("hourly_savings_bound", "What no consolidation can save more than.")
        .add(savings.mostPerHour());
  }
}
