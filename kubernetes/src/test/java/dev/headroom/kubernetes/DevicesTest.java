package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.Texts.cluster;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceClaimTemplate;
import dev.headroom.core.ResourceSlice;
import dev.headroom.predicates.PredicateChecker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

/** Reading devices and claims. What they mean is tested in the devices module. */
class DevicesTest {
  private static final String NODE =
      "{kind: Node, metadata: {name: a}, status: {allocatable: {pods: 9}}}";
  private static final String SLICE =
      "{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: s}, spec: {driver: d.io, pool: {name: a}, nodeName: a, devices: [%s]}}";
  private static final String POD =
      """
      {kind: Pod, metadata: {name: p}, status: {resourceClaimStatuses: [{name: g, resourceClaimName: c}]},
       spec: {nodeName: '%s', containers: [{name: c}], resourceClaims: [{name: g, resourceClaimTemplateName: t}]}}""";
  private static final String SPEC =
      "{devices: {requests: [{name: r, exactly: {deviceClassName: gpu}}]}}";
  private static final String TEMPLATE =
      "{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: t}, spec: {spec: %s}}";
  private static final String CLAIM =
      "{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: c}, spec: "
          + SPEC
          + ", status: {%s}}";
  private static final String ALLOCATED =
      "allocation: {devices: {results: [{request: r, driver: d.io, pool: a, device: x}]}}, reservedFor: [{resource: pods, name: %s}]";

  private static ResourceClaim claim(Cluster cluster) {
    return cluster.objects().list(ResourceClaim.class).get(0);
  }

  @Test
  void aClaimIsFreedWithItsPodsOnlyIfAllItsUsersAreKnown() {
    assertThat(
            claim(cluster(NODE, POD.formatted("a"), CLAIM.formatted(ALLOCATED.formatted("p"))))
                .freedWithPods())
        .isTrue();
    assertThat(
            claim(cluster(NODE, POD.formatted("a"), CLAIM.formatted(ALLOCATED.formatted("other"))))
                .freedWithPods())
        .isFalse();
    assertThat(
            claim(cluster(NODE, POD.formatted("gone"), CLAIM.formatted(ALLOCATED.formatted("p"))))
                .freedWithPods())
        .isFalse();
  }

  @Test
  void applyingAClaimAgainFreesNothing() {
    Cluster present = cluster(NODE, POD.formatted("a"), CLAIM.formatted(ALLOCATED.formatted("p")));
    assertThat(claim(Texts.manifests(present, CLAIM.formatted(""), Texts.podWith("")).cluster()))
        .isEqualTo(claim(present));
  }

  @Test
  void aPendingPodWithAFreshClaimIsLikeItsSiblings() {
    assertThat(
            cluster(POD.formatted(""), TEMPLATE.formatted(SPEC), CLAIM.formatted(""))
                .pods()
                .get(0)
                .spec()
                .trait(PodResourceClaims.class))
        .isEqualTo(PodResourceClaims.fromTemplates("t"));
    assertThat(
            cluster(
                    POD.formatted(""),
                    TEMPLATE.formatted(SPEC.replace("gpu", "nic")),
                    CLAIM.formatted(""))
                .pods()
                .get(0)
                .spec()
                .trait(PodResourceClaims.class)
                .claimNames())
        .containsExactly("c");
  }

  @Test
  void devicesWithoutTheClaimsOfRunningPodsAreNotSimulated() {
    assertThat(
            KubernetesReader.unsimulated(
                cluster(NODE, POD.formatted("a"), SLICE.formatted("{name: x}"))))
        .singleElement()
        .asString()
        .contains("may count as free");
  }

  @Test
  void aFieldWhoseGateIsOffIsNotSimulated() {
    String slice = SLICE.formatted("{name: x, taints: [{key: k, effect: NoSchedule}]}");
    assertThat(KubernetesReader.unsimulated(cluster(NODE, slice)))
        .singleElement()
        .asString()
        .contains("DRADeviceTaints");
    assertThat(
            KubernetesReader.unsimulated(
                cluster(
                    NODE.replace("status: {", "status: {nodeInfo: {kubeletVersion: v1.36.0}, "),
                    slice)))
        .isEmpty();
  }

  @Test
  void theFirstBetaMeansTheSame() {
    ClusterObjects beta =
        cluster(
                SLICE
                    .formatted("{name: x, basic: {attributes: {a: {int: 1}}}}")
                    .replace("/v1", "/v1beta1"),
                TEMPLATE
                    .formatted("{devices: {requests: [{name: r, deviceClassName: gpu}]}}")
                    .replace("/v1", "/v1beta1"))
            .objects();
    ClusterObjects stable =
        cluster(SLICE.formatted("{name: x, attributes: {a: {int: 1}}}"), TEMPLATE.formatted(SPEC))
            .objects();
    assertThat(beta.list(ResourceSlice.class))
        .hasSize(1)
        .isEqualTo(stable.list(ResourceSlice.class));
    assertThat(beta.list(ResourceClaimTemplate.class))
        .hasSize(1)
        .isEqualTo(stable.list(ResourceClaimTemplate.class));
  }

  @Test
  void aDumpKeepsThem() throws IOException {
    String text =
        Texts.documents(
            NODE,
            POD.formatted("a"),
            TEMPLATE.formatted(SPEC),
            CLAIM.formatted(ALLOCATED.formatted("p")),
            SLICE.formatted(
                "{name: x, attributes: {a: {string: '1'}, b: {version: 1.2.3}}, capacity: {m: {value: 1Gi}}}"));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Dump.write(Texts.input(text), out);
    Cluster original = cluster(text);
    Cluster again = cluster(out.toString(StandardCharsets.UTF_8));
    assertThat(again.nodes().get(0).resourceSlices())
        .hasSize(1)
        .isEqualTo(original.objects().list(ResourceSlice.class));
    assertThat(again.pods()).isEqualTo(original.pods());
    assertThat(claim(again)).isEqualTo(claim(original));
    assertThat(again.objects().list(ResourceClaimTemplate.class))
        .isEqualTo(original.objects().list(ResourceClaimTemplate.class));
  }

  @Test
  void faultsNameTheirField() {
    assertThatThrownBy(() -> cluster(SLICE.formatted("{name: x, attributes: {model: a100}}")))
        .hasMessageContaining("ResourceSlice s: spec.devices[0].attributes.model: needs one of");
    assertThatThrownBy(() -> cluster(SLICE.formatted("{name: x}, ".repeat(129))))
        .hasMessageContaining("spec.devices: has 129 entries, but the limit is 128");
    assertThatThrownBy(() -> cluster(TEMPLATE.formatted("{devices: {requests: [{name: r}]}}")))
        .hasMessageContaining("requests[0]: needs either exactly or firstAvailable");
  }

  /** This module's tests run without the devices module, unless something else brings it. */
  @Test
  void withoutTheModuleAPodWithClaimsIsWarnedOf() {
    boolean present =
        getClass().getResource("/dev/headroom/devices/internal/DynamicResourceAllocation.class")
            != null;
    assertThat(PredicateChecker.standard().warnings(cluster(POD.formatted("")).pods().get(0)))
        .hasSize(present ? 0 : 1)
        .allMatch(each -> each.contains("without headroom-devices"));
  }
}
