package dev.headroom.snapshot.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Requirement;
import dev.headroom.core.StorageClass;
import dev.headroom.core.VolumeClaim;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.internal.nodes.AssumedClaim;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class VolumeMatcherTest {
  private static final Node A = Node.builder("a").label(Labels.ZONE, "a").build();
  private static final Node B = Node.builder("b").label(Labels.ZONE, "b").build();
  private static final NodeSelector IN_A = NodeSelector.of(Requirement.in(Labels.ZONE, "a"));
  private static final StorageClass STATIC = StorageClass.of("disk", StorageClass.NO_PROVISIONER);
  private static final StorageClass DYNAMIC = StorageClass.of("disk", "csi");
  private static final ClaimSpec WANTED = ClaimSpec.of("disk", "10");
  private static final VolumeClaim DATA = VolumeClaim.pending("default", "data", WANTED);

  private ClusterSnapshot snapshot;

  private void given(ClusterObject... objects) {
    snapshot = DeltaClusterSnapshot.of(Cluster.of(List.of(A, B), List.of(), objects));
  }

  private static Pod using(String... claims) {
    return Pod.builder("pod")
        .editSpec(spec -> Arrays.stream(claims).map(PodVolume.Claim::new).forEach(spec::volume))
        .build();
  }

  private static PersistentVolume volume(String name, String size) {
    return PersistentVolume.of(name, ClaimSpec.of("disk", size), null);
  }

  private static PersistentVolume reserved(String claim, boolean available) {
    return new PersistentVolume(
        "reserved", Labels.NONE, ClaimSpec.of("disk", "99"), IN_A, "", "", false, claim, available);
  }

  private static ClaimSpec spec(String mode, boolean block, String attributesClass) {
    return new ClaimSpec(
        "disk", List.of(mode), 10, block, LabelSelector.EVERYTHING, attributesClass);
  }

  private VolumeMatcher matcher(String... claims) {
    return new VolumeMatcher(using(claims), Indexes.of(snapshot));
  }

  private VolumeMatcher.Outcome outcome(Node node, String... claims) {
    return matcher(claims).match(node, new ArrayList<>());
  }

  private List<AssumedClaim> assumed(Node node, String... claims) {
    return VolumeMatcher.assume(using(claims), node, Indexes.of(snapshot));
  }

  @Test
  void theSmallestClaimChoosesFirstAndTakesTheSmallestVolume() {
    given(
        STATIC,
        DATA,
        VolumeClaim.pending("default", "log", ClaimSpec.of("disk", "5")),
        volume("v1", "30"),
        volume("v2", "20"),
        volume("v3", "10"),
        volume("v4", "4"));

    assertThat(assumed(A, "data", "log"))
        .containsExactly(
            new AssumedClaim("default/log", "v3", "a"),
            new AssumedClaim("default/data", "v2", "a"));
  }

  static List<PersistentVolume> unsuitable() {
    return List.of(
        volume("small", "9"),
        PersistentVolume.of("class", ClaimSpec.of("other", "10"), null),
        PersistentVolume.of("mode", spec("ReadOnlyMany", false, ""), null),
        PersistentVolume.of("block", spec("ReadWriteOnce", true, ""), null),
        PersistentVolume.of("attributes", spec("ReadWriteOnce", false, "gold"), null),
        PersistentVolume.of("far", WANTED, NodeSelector.of(Requirement.in(Labels.ZONE, "b"))),
        reserved("default/other", true),
        reserved("", false));
  }

  @ParameterizedTest
  @MethodSource("unsuitable")
  void anUnsuitableVolumeIsPassedOver(PersistentVolume volume) {
    given(STATIC, DATA, volume);

    assertThat(outcome(A, "data")).isEqualTo(VolumeMatcher.Outcome.NO_VOLUME);
  }

  @Test
  void aClaimsSelectorChoosesAmongVolumes() {
    ClaimSpec fast =
        new ClaimSpec(
            "disk", WANTED.accessModes(), 10, false, LabelSelector.of("speed", "fast"), "");
    given(
        STATIC,
        VolumeClaim.pending("default", "data", fast),
        volume("slow", "10"),
        new PersistentVolume(
            "fast",
            Labels.of("speed", "fast"),
            ClaimSpec.of("disk", "20"),
            null,
            "",
            "",
            false,
            "",
            true));

    assertThat(assumed(A, "data")).extracting(AssumedClaim::volume).containsExactly("fast");
  }

  @Test
  void aVolumeReservedForTheClaimIsItsOnlyChoice() {
    given(STATIC, DATA, volume("free", "10"), reserved("default/data", true));

    assertThat(assumed(A, "data")).extracting(AssumedClaim::volume).containsExactly("reserved");
    assertThat(outcome(B, "data")).isEqualTo(VolumeMatcher.Outcome.NO_VOLUME);
  }

  @Test
  void aPlacedPodHoldsItsVolumeUntilItIsGone() {
    given(STATIC, DATA, VolumeClaim.pending("default", "other", WANTED), volume("only", "10"));
    assertThat(matcher("data").isDecided()).isFalse();

    snapshot.fork();
    snapshot.forceAddPod(using("data"), "a");
    assertThat(outcome(A, "other")).isEqualTo(VolumeMatcher.Outcome.NO_VOLUME);
    assertThat(outcome(B, "data")).isEqualTo(VolumeMatcher.Outcome.MET);
    assertThat(matcher("data").isDecided()).isTrue();
    assertThat(Indexes.of(snapshot).volumes().isInUse(DATA)).isTrue();

    snapshot.revert();
    assertThat(outcome(A, "other")).isEqualTo(VolumeMatcher.Outcome.MET);
    assertThat(matcher("data").isDecided()).isFalse();
    assertThat(Indexes.of(snapshot).volumes().isInUse(DATA)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"ReadWriteOnce, NO_VOLUME", "ReadWriteMany, MET", "ReadOnlyMany, MET"})
  void provisioningTiesAClaimToItsNodeUnlessItServesMany(
      String mode, VolumeMatcher.Outcome elsewhere) {
    given(DYNAMIC, VolumeClaim.pending("default", "data", spec(mode, false, "")));
    assertThat(matcher("data").isDecided()).isEqualTo(elsewhere == VolumeMatcher.Outcome.MET);

    snapshot.forceAddPod(using("data"), "a");

    assertThat(outcome(A, "data")).isEqualTo(VolumeMatcher.Outcome.MET);
    assertThat(outcome(B, "data")).isEqualTo(elsewhere);
  }

  @Test
  void aSelectedNodeRulesOutTheOthers() {
    given(
        DYNAMIC,
        volume("free", "10"),
        new VolumeClaim("default", "data", WANTED, "", VolumeClaim.State.PENDING, "b"));

    assertThat(outcome(A, "data")).isEqualTo(VolumeMatcher.Outcome.NO_VOLUME);
    assertThat(assumed(B, "data")).containsExactly(new AssumedClaim("default/data", "", "b"));
  }

  @Test
  void aClassProvisionsOnlyInItsTopologies() {
    given(DATA, new StorageClass("disk", "csi", true, IN_A, null));

    assertThat(outcome(A, "data")).isEqualTo(VolumeMatcher.Outcome.MET);
    assertThat(outcome(B, "data")).isEqualTo(VolumeMatcher.Outcome.NO_VOLUME);
  }

  @ParameterizedTest
  @CsvSource({"a, 10, MET", "a, 9, NO_SPACE", "b, 10, NO_SPACE"})
  void trackedCapacityMustBeLargeEnoughAndNear(
      String zone, long bytes, VolumeMatcher.Outcome expected) {
    StorageClass.Capacity capacity =
        new StorageClass.Capacity(LabelSelector.of(Labels.ZONE, zone), bytes);
    given(DATA, new StorageClass("disk", "csi", true, null, List.of(capacity)));

    assertThat(outcome(A, "data")).isEqualTo(expected);
  }

  @Test
  void aVolumesAffinityIgnoresConditionsOnFields() {
    NodeSelectorTerm term =
        new NodeSelectorTerm(
            List.of(Requirement.in(Labels.ZONE, "a")),
            List.of(Requirement.in(NodeSelectorTerm.NAME_FIELD, "b")));
    PersistentVolume volume = PersistentVolume.of("v", WANTED, new NodeSelector(List.of(term)));

    assertThat(VolumeMatcher.reaches(A, volume)).isTrue();
    assertThat(VolumeMatcher.reaches(B, volume)).isFalse();
  }

  @Test
  void aPodsOwnClaimIsFoundByThePodsName() {
    given(VolumeClaim.pending("default", "data-db-0", WANTED));
    Pod first =
        Pod.builder("db-0")
            .editSpec(spec -> spec.volume(new PodVolume.OwnClaim("data", WANTED, false)))
            .build();

    assertThat(PodClaims.hasOwnClaimIn(first, snapshot.objects())).isTrue();
    assertThat(PodClaims.hasOwnClaimIn(first.named("db-1"), snapshot.objects())).isFalse();
  }
}
