package dev.headroom.service.internal;

import static dev.headroom.service.internal.Recordings.DB;
import static dev.headroom.service.internal.Recordings.WEB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.core.Workload;
import dev.headroom.service.internal.pb.KubeNodeSelector;
import dev.headroom.service.internal.pb.KubeQuantity;
import dev.headroom.service.internal.pb.KubeToleration;
import dev.headroom.service.internal.pb.MaxAvailableComponentSetsRequest;
import dev.headroom.service.internal.pb.MaxAvailableReplicasRequest;
import dev.headroom.service.internal.pb.NodeClaim;
import dev.headroom.service.internal.pb.ReplicaRequirements;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WireTest {
  private static final List<Workload> SET = List.of(Workload.of(WEB, 2), Workload.of(DB, 1));

  private static MaxAvailableReplicasRequest replicas(ByteString bytes) {
    return WireReader.parse("request", MaxAvailableReplicasRequest.parser(), bytes);
  }

  private static PodSpec read(ReplicaRequirements.Builder message) {
    return WireReader.pod(message.build()).spec();
  }

  private static PodSpec read(NodeClaim.Builder claim) {
    return read(ReplicaRequirements.newBuilder().setNodeClaim(claim));
  }

  private static KubeQuantity quantity(String text) {
    return KubeQuantity.newBuilder().setString(text).build();
  }

  @Test
  void readsBothFormsOfAReplicaRequest() {
    for (ByteString bytes : List.of(Recordings.INLINE_REPLICAS, Recordings.BYTES_REPLICAS)) {
      assertThat(replicas(bytes).getCluster()).isEqualTo("m1");
      assertThat(WireReader.pod(replicas(bytes).getReplicaRequirements()).named("web"))
          .isEqualTo(WEB);
    }
    assertThat(WireReader.assumed(replicas(Recordings.BYTES_REPLICAS).getAssumedWorkloadsList()))
        .containsExactly(Workload.of(DB, 1));
  }

  @Test
  void readsBothFormsOfASetRequest() {
    for (ByteString bytes : List.of(Recordings.INLINE_SETS, Recordings.BYTES_SETS)) {
      MaxAvailableComponentSetsRequest request =
          WireReader.parse("request", MaxAvailableComponentSetsRequest.parser(), bytes);
      assertThat(WireReader.components(request.getNamespace(), request.getComponentsList()))
          .isEqualTo(SET);
    }
  }

  @Test
  void absentAndEmptyRequirementsAskForNothing() {
    for (ByteString bytes :
        List.of(Recordings.INLINE_NO_REQUIREMENTS, Recordings.BYTES_NO_REQUIREMENTS)) {
      PodSpec spec = WireReader.pod(replicas(bytes).getReplicaRequirements()).spec();
      assertThat(spec.requests()).isEqualTo(Resources.NONE);
      assertThat(spec.nodeAffinity()).isNull();
    }
  }

  @Test
  void writesEachFormAsKarmadaDoes() {
    ReplicaRequirements both = WireWriter.replicas("m1", WEB, List.of()).getReplicaRequirements();
    ReplicaRequirements.Builder inline = both.toBuilder().clearResourceRequestBytes();
    inline.getNodeClaimBuilder().clearNodeAffinityBytes().clearTolerationsBytes();
    ReplicaRequirements.Builder bytes = both.toBuilder().clearResourceRequest();
    bytes.getNodeClaimBuilder().clearNodeAffinity().clearTolerations();

    MaxAvailableReplicasRequest old = replicas(Recordings.INLINE_REPLICAS);
    MaxAvailableReplicasRequest recent = replicas(Recordings.BYTES_REPLICAS);
    assertThat(old.toBuilder().setReplicaRequirements(inline).build().toByteString())
        .isEqualTo(Recordings.INLINE_REPLICAS);
    assertThat(recent.toBuilder().setReplicaRequirements(bytes).build().toByteString())
        .isEqualTo(Recordings.BYTES_REPLICAS);
    assertThat(
            WireWriter.unschedulable(
                    "m1", "shop", new Owner("Deployment", "web"), Duration.ofMinutes(5))
                .toByteString())
        .isEqualTo(Recordings.UNSCHEDULABLE);
  }

  @Test
  void setsAndAssumedWorkloadsSurviveTheTrip() {
    MaxAvailableComponentSetsRequest request = WireWriter.sets("m1", SET, SET);
    assertThat(WireReader.components(request.getNamespace(), request.getComponentsList()))
        .isEqualTo(SET);
    assertThat(WireReader.assumed(request.getAssumedWorkloadsList())).isEqualTo(SET);
  }

  @Test
  void bytesWinFieldByField() {
    ReplicaRequirements.Builder message =
        replicas(Recordings.INLINE_REPLICAS).getReplicaRequirements().toBuilder()
            .putResourceRequestBytes("cpu", quantity("3").toByteString());
    assertThat(read(message).requests()).isEqualTo(Resources.of("cpu", "3"));
    assertThat(read(message).tolerations()).isEqualTo(WEB.spec().tolerations());
  }

  @Test
  void aSelectorWithoutTermsMatchesNoNodeInEitherForm() {
    Node node = Node.builder("n").build();
    Pod nowhere =
        Pod.builder("p").editSpec(spec -> spec.nodeAffinity(new NodeSelector(List.of()))).build();
    NodeClaim sent =
        WireWriter.replicas("m1", nowhere, List.of()).getReplicaRequirements().getNodeClaim();
    assertThat(read(sent.toBuilder().clearNodeAffinity()).selects(node)).isFalse();
    assertThat(
            read(NodeClaim.newBuilder().setNodeAffinity(KubeNodeSelector.getDefaultInstance()))
                .selects(node))
        .isFalse();
    assertThat(read(NodeClaim.newBuilder().setNodeAffinityBytes(ByteString.EMPTY)).selects(node))
        .isTrue();
  }

  @Test
  void ignoresNamesThatTheSchedulerIgnores() {
    ReplicaRequirements.Builder message = ReplicaRequirements.newBuilder();
    List.of("pods", "storage", "hugepages-2Mi", "a.io/b")
        .forEach(name -> message.putResourceRequest(name, quantity("1")));
    assertThat(read(message).requests().names()).containsExactly("a.io/b", "hugepages-2Mi");
  }

  @Test
  void namesTheFieldThatIsWrong() {
    assertThatThrownBy(
            () ->
                read(
                    ReplicaRequirements.newBuilder()
                        .putResourceRequestBytes("cpu", ByteString.copyFromUtf8("500m"))))
        .hasMessageStartingWith("resourceRequestBytes[cpu]: undecodable bytes");
    for (String text : List.of("1GB", "-1", "9e18")) {
      assertThatThrownBy(
              () ->
                  read(ReplicaRequirements.newBuilder().putResourceRequest("cpu", quantity(text))))
          .hasMessageStartingWith("resourceRequest[cpu]: ");
    }
    assertThatThrownBy(
            () ->
                read(
                    NodeClaim.newBuilder()
                        .addTolerations(KubeToleration.newBuilder().setEffect("Never"))))
        .hasMessage(
            "toleration effect \"Never\" is not one of NoSchedule, PreferNoSchedule, NoExecute");
    ReplicaRequirements.Builder many = ReplicaRequirements.newBuilder();
    IntStream.range(0, 257).forEach(i -> many.putResourceRequest("a.io/" + i, quantity("1")));
    assertThatThrownBy(() -> read(many)).hasMessageContaining("limit is 256");
  }
}
