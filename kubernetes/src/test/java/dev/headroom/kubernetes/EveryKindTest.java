package dev.headroom.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Owner;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSelection;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodStatus;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Requirement;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import dev.headroom.core.Revision;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.StorageClass;
import dev.headroom.core.Taint;
import dev.headroom.core.VolumeClaim;
import dev.headroom.core.Weighted;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** One cluster must read the same by every road, including a dump that release 0.1.0 wrote. */
@ParameterizedClass
@MethodSource("roads")
class EveryKindTest {
  private static final NodeSelector ZONE_A = NodeSelector.of(Requirement.in("zone", "a"));

  @Parameter Cluster cluster;

  static Stream<Named<Cluster>> roads() throws IOException {
    ByteArrayOutputStream dump = new ByteArrayOutputStream();
    Dump.write(Fixtures.input("every-kind.yaml"), dump);
    List<HasMetadata> objects =
        new KubernetesSerialization().unmarshal(Fixtures.text("every-kind.yaml"));
    return Stream.of(
        road("manifests", Fixtures.input("every-kind.yaml")),
        road("a fresh dump", Texts.input(dump.toString(StandardCharsets.UTF_8))),
        road("the stored dump", Fixtures.input("dump-v1.json")),
        road("fabric8 objects", List.of(Fabric8Objects.input(objects))));
  }

  private static Named<Cluster> road(String name, List<Input> inputs) {
    return Named.of(name, KubernetesReader.readCluster(inputs));
  }

  private static Instant second(int second) {
    return Instant.parse("2025-01-02T03:04:00Z").plusSeconds(second);
  }

  @Test
  void node() {
    assertThat(cluster.nodes())
        .containsExactly(
            Node.builder("n1")
                .capacity(Resources.of("cpu", "8", "pods", "20"))
                .labels(Labels.of("zone", "a"))
                .annotation("cluster-autoscaler.kubernetes.io/scale-down-disabled", "true")
                .createdAt(second(5))
                .unschedulable(true)
                .ready(false)
                .taint(new Taint("spot", "", Taint.Effect.PREFER_NO_SCHEDULE))
                .allocatable("cpu", "7500m", "pods", "20")
                .volumeLimits(Map.of("d", 2))
                .csiDrivers(List.of("d", "unlimited"))
                .attachedVolumes(List.of("pv-2"))
                .build());
  }

  @Test
  void runningPod() {
    Pod pod = cluster.pods().get(0);
    assertThat(pod.id()).isEqualTo("shop/resized");
    assertThat(pod.nodeName()).isEqualTo("n1");
    assertThat(pod.controller()).isEqualTo(new Owner("ReplicaSet", "web-abc"));
    assertThat(pod.annotations()).containsOnlyKeys("karpenter.sh/do-not-disrupt");
    assertThat(pod.status())
        .isEqualTo(
            new PodStatus(
                PodStatus.Phase.RUNNING, false, "", second(5), second(6), second(7), null));
    assertThat(pod.spec().localVolumes()).containsExactly("scratch", "logs");
    assertThat(pod.spec().volumes())
        .containsExactly(
            new PodVolume.Claim("data"),
            new PodVolume.Disk("rbd", "rbd/disk", List.of("m1"), true, ""));
  }

  @Test
  void resizedPodsHoldTheLargerAmountUnlessTheResizeIsInfeasible() {
    PodSpec shrinking = cluster.pods().get(0).spec();
    assertThat(shrinking.requests().get("cpu")).isEqualTo(1100);
    assertThat(shrinking.heldRequests().get("cpu")).isEqualTo(3100);
    assertThat(shrinking.containers().get(1).allocated()).isNull();
    assertThat(cluster.pods().get(1).spec().heldRequests().get("cpu")).isEqualTo(1000);
    assertThat(cluster.pods().get(1).status().terminating()).isTrue();
  }

  @Test
  void pendingPod() {
    Pod pod = cluster.pendingPods().get(0);
    assertThat(pod.status().nominatedNode()).isEqualTo("n1");
    assertThat(pod.status().unschedulableSince()).isEqualTo(second(8));
    assertThat(pod.spec().preferredNodes())
        .containsExactly(new Weighted<>(5, NodeSelectorTerm.of(Requirement.exists("zone"))));
    assertThat(pod.spec().preferredPods())
        .containsExactly(new Weighted<>(-7, PodAffinityTerm.of(LabelSelector.EVERYTHING, "zone")));
    assertThat(pod.spec().spreadConstraints())
        .containsExactly(
            new SpreadConstraint(
                2, "zone", LabelSelector.NOTHING, false, 1, true, true, List.of("app")));
  }

  @Test
  void policies() {
    ClusterObjects objects = cluster.objects();
    assertThat(objects.namespaceLabels("shop")).containsEntry("tier", "product");
    assertThat(objects.list(DisruptionBudget.class))
        .containsExactly(new DisruptionBudget("shop", "reported", LabelSelector.EVERYTHING, 4));
    assertThat(objects.list(ResourceQuota.class))
        .containsExactly(
            new ResourceQuota(
                "shop",
                "q",
                Resources.of("requests.cpu", "1500", "pods", "5"),
                Resources.of("requests.cpu", "1000"),
                List.of(
                    Requirement.exists("NotTerminating"),
                    Requirement.in("PriorityClass", "high"))));
  }

  @Test
  void controllers() {
    assertThat(cluster.objects().list(PodSelection.class))
        .allMatch(selection -> selection.selector().equals(LabelSelector.of("app", "web")))
        .extracting(PodSelection::name)
        .containsExactly(
            "ReplicaSet/web-abc", "ReplicationController/old", "Service/web", "StatefulSet/db");
    assertThat(cluster.objects().list(Revision.class))
        .containsExactly(new Revision("shop", "web-abc", "web", 3));
  }

  @Test
  void daemonSetIsAdmitted() {
    Pod pod = cluster.objects().list(DaemonSet.class).get(0).template();
    assertThat(pod.isDaemon()).isTrue();
    assertThat(pod.spec().requests()).isEqualTo(Resources.of("cpu", "35m"));
    assertThat(pod.spec().priority()).isEqualTo(100);
    assertThat(pod.spec().tolerations())
        .hasSize(7)
        .anyMatch(each -> each.tolerates(Taint.UNSCHEDULABLE));
  }

  @Test
  void storage() {
    ClusterObjects objects = cluster.objects();
    ClaimSpec offer = ClaimSpec.of("ebs", "2Gi");
    assertThat(objects.list(VolumeClaim.class))
        .containsExactly(
            VolumeClaim.pending("shop", "data", ClaimSpec.of("ebs", "1Gi")).boundTo("pv-1"));
    assertThat(objects.list(PersistentVolume.class))
        .containsExactly(
            new PersistentVolume(
                "pv-1",
                Labels.NONE,
                offer,
                ZONE_A,
                "ebs.csi.aws.com",
                "vol-1",
                true,
                "shop/data",
                true),
            new PersistentVolume(
                "pv-2", Labels.NONE, offer, null, "d", "h", false, "shop/gone", false));
    assertThat(objects.list(StorageClass.class))
        .containsExactly(
            new StorageClass(
                "ebs",
                "ebs.csi.aws.com",
                true,
                ZONE_A,
                List.of(
                    new StorageClass.Capacity(LabelSelector.of("zone", "a"), 3L << 30, 9L << 30))));
  }
}
