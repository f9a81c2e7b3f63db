package dev.headroom.testkit;

import dev.headroom.core.DaemonSet;
import dev.headroom.core.HostPort;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * The default nodes and pods. Their labels come from tiny vocabularies, so that rules often bite.
 * In each list the plainest value is first, since that is where shrinking leads.
 */
final class Parts {
  static final String APP = "app";
  static final String POOL = "pool";
  private static final String GPU = "example.com/gpu";
  private static final String DEDICATED = "dedicated";

  private enum NodeExtra {
    FEW_PODS,
    GPUS,
    TAINT;

    void addTo(Node.Builder node) {
      switch (this) {
        case FEW_PODS -> node.allocatable("pods", "4");
        case GPUS -> node.allocatable(GPU, "2");
        case TAINT -> node.taint(Taint.noSchedule(DEDICATED, "yes"));
      }
    }
  }

  private enum Rule {
    HIGH_PRIORITY,
    TOLERATION,
    ONE_GPU,
    ONE_ZONE,
    HOST_PORT,
    HOST_ANTI_AFFINITY,
    ZONE_ANTI_AFFINITY,
    ZONE_SPREAD,
    HOST_SPREAD,
    NEAR_WEB;

    void addTo(PodSpec.Builder spec, LabelSelector peers) {
      switch (this) {
        case HIGH_PRIORITY -> spec.priority(100);
        case TOLERATION -> spec.tolerate(Toleration.exists(DEDICATED));
        case ONE_GPU -> spec.requests(GPU, "1");
        case ONE_ZONE -> spec.onNodesWith(Labels.ZONE, "a");
        case HOST_PORT -> spec.hostPort(HostPort.tcp(80));
        case HOST_ANTI_AFFINITY -> spec.awayFrom(PodAffinityTerm.of(peers, Labels.HOSTNAME));
        case ZONE_ANTI_AFFINITY -> spec.awayFrom(PodAffinityTerm.of(peers, Labels.ZONE));
        case ZONE_SPREAD -> spec.spread(SpreadConstraint.of(1, Labels.ZONE, peers));
        case HOST_SPREAD -> spec.spread(SpreadConstraint.of(2, Labels.HOSTNAME, peers));
        case NEAR_WEB -> spec.near(PodAffinityTerm.of(LabelSelector.of(APP, "web"), Labels.ZONE));
      }
    }
  }

  private Parts() {}

  static Arbitrary<Node> nodes() {
    return Combinators.combine(
            Arbitraries.of("a", "b", "c"),
            Arbitraries.of("4", "2", "8"),
            Arbitraries.of("16Gi", "8Gi", "4Gi"),
            few(NodeExtra.class))
        .as(
            (zone, cpu, memory, extras) -> {
              Node.Builder node =
                  Node.builder("node")
                      .label(Labels.ZONE, zone)
                      .allocatable("cpu", cpu, "memory", memory, "pods", "16");
              for (NodeExtra extra : extras) {
                extra.addTo(node);
              }
              return node.build();
            })
        .withoutEdgeCases();
  }

  static Arbitrary<Pod> pods() {
    return Combinators.combine(
            Arbitraries.of("web", "db", "cache"),
            Arbitraries.of("1", "250m", "500m", "2"),
            Arbitraries.of("256Mi", "1Gi", "3Gi"),
            few(Rule.class))
        .as(
            (app, cpu, memory, rules) -> {
              PodSpec.Builder spec = PodSpec.builder().requests("cpu", cpu, "memory", memory);
              for (Rule rule : rules) {
                rule.addTo(spec, LabelSelector.of(APP, app));
              }
              return Pod.builder(app)
                  .label(APP, app)
                  .controller(new Owner("ReplicaSet", app))
                  .spec(spec.build())
                  .build();
            })
        .withoutEdgeCases();
  }

  /** Returns up to two constants, often none. */
  private static <T extends Enum<T>> Arbitrary<List<T>> few(Class<T> type) {
    return Arbitraries.of(type)
        .optional(0.35)
        .list()
        .ofSize(2)
        .map(drawn -> drawn.stream().flatMap(Optional::stream).distinct().toList());
  }

  static DaemonSet daemonSet() {
    return new DaemonSet(
        Pod.builder("agent")
            .label(APP, "agent")
            .controller(new Owner("DaemonSet", "agent"))
            .requests("cpu", "100m")
            .editSpec(spec -> spec.tolerate(Toleration.exists("")))
            .build());
  }
}
