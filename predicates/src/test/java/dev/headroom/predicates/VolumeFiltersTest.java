package dev.headroom.predicates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Requirement;
import dev.headroom.core.StorageClass;
import dev.headroom.core.VolumeClaim;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VolumeFiltersTest extends FilterExamples {
  private static final String TOO_MANY = "node(s) exceed max volume count";
  private static final ClaimSpec SPEC = ClaimSpec.of("disk", "10");
  private static final VolumeClaim PENDING = VolumeClaim.pending("default", "data", SPEC);
  private static final PodVolume DATA = new PodVolume.Claim("data");
  private static final PodVolume FRESH = new PodVolume.OwnClaim("scratch", SPEC, true);

  private void add(ClusterObject... objects) {
    snapshot.setObjects(snapshot.objects().toBuilder().addAll(List.of(objects)).build());
  }

  private void addBound(String name, ClaimSpec spec, Labels labels, NodeSelector affinity) {
    add(
        VolumeClaim.pending("default", name, spec).boundTo(name),
        new PersistentVolume(
            name, labels, spec, affinity, "csi", name, false, "default/" + name, true));
  }

  private void limitA1(int limit, String... attached) {
    snapshot.updateNode(
        node("a1", "a")
            .volumeLimits(Map.of("csi", limit, "other", 0))
            .attachedVolumes(List.of(attached))
            .build());
  }

  private static Pod using(PodVolume... volumes) {
    return pod("web", spec -> spec.volumes(List.of(volumes)));
  }

  private static Pod usingDisk(String id, boolean readOnly) {
    return using(new PodVolume.Disk("gcePersistentDisk", id, List.of(), readOnly, "csi"));
  }

  @Test
  void aDiskIsSharedOnlyAmongReaders() {
    place(usingDisk("disk", true), "a1");
    place(usingDisk("disk", false), "a2");

    assertFitsOnly(usingDisk("disk", true), "node(s) had no available disk", "a1", "b1");
    assertFitsOnly(usingDisk("disk", false), "node(s) had no available disk", "b1");
    assertFitsEverywhere(usingDisk("another", false));
  }

  @Test
  void aReadWriteOncePodClaimServesOnePodInTheCluster() {
    addBound(
        "data",
        new ClaimSpec("disk", List.of("ReadWriteOncePod"), 10, false, LabelSelector.EVERYTHING, ""),
        Labels.NONE,
        null);
    assertFitsEverywhere(using(DATA));

    place(using(DATA), "a1");
    assertFitsOnly(
        using(DATA),
        "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod");
  }

  @Test
  void aSharedVolumeCountsOnceAgainstTheLimit() {
    addBound("data", SPEC, Labels.NONE, null);
    place(using(DATA), "a1", "a1");

    limitA1(2, "data");
    assertFitsEverywhere(usingDisk("disk", false));
    limitA1(1);
    assertFitsOnly(usingDisk("disk", false), TOO_MANY, "a2", "b1");
    limitA1(0);
    assertFitsEverywhere(using(DATA));
  }

  @Test
  void volumesYetToBeProvisionedCountAgainstTheLimit() {
    add(StorageClass.of("disk", "csi"), PENDING);
    place(using(FRESH), "a1", "a1");

    limitA1(4);
    assertFitsEverywhere(using(FRESH, DATA));
    limitA1(3);
    assertFitsOnly(using(FRESH, DATA), TOO_MANY, "a2", "b1");
    limitA1(1);
    assertFitsOnly(using(FRESH), TOO_MANY, "a2", "b1");
  }

  @Test
  void anAttachmentWithoutAPodCountsAgainstTheLimit() {
    addBound("left", SPEC, Labels.NONE, null);
    limitA1(1, "left");

    assertFitsOnly(usingDisk("disk", false), TOO_MANY, "a2", "b1");
  }

  @Test
  void aClaimThatCannotBeUsedRefusesThePodOutright() {
    assertRefusedOutright(
        using(DATA), "VolumeRestrictions", "persistentvolumeclaim \"data\" not found");

    add(new StorageClass("disk", "csi", false, null, null), PENDING);
    assertRefusedOutright(
        using(DATA), "VolumeBinding", "pod has unbound immediate PersistentVolumeClaims");

    add(new VolumeClaim("default", "data", SPEC, "gone", VolumeClaim.State.LOST, ""));
    assertRefusedOutright(
        using(DATA),
        "VolumeBinding",
        "persistentvolumeclaim \"data\" bound to non-existent persistentvolume \"gone\"");

    add(new VolumeClaim("default", "data", SPEC, "", VolumeClaim.State.TERMINATING, ""));
    assertRefusedOutright(
        using(DATA), "VolumeBinding", "persistentvolumeclaim \"data\" is being deleted");

    add(PENDING.boundTo("gone"));
    assertRefusedOutright(using(DATA), "VolumeZone", "persistentvolume \"gone\" not found");
  }

  @Test
  void aBoundVolumeHoldsThePodToItsNodes() {
    addBound("data", SPEC, Labels.NONE, NodeSelector.of(Requirement.in(Labels.ZONE, "b")));

    assertFitsOnly(using(DATA), "node(s) didn't match PersistentVolume's node affinity", "b1");
  }

  @Test
  void anUnboundClaimSaysWhetherAVolumeOrSpaceIsLacking() {
    add(PENDING, StorageClass.of("disk", StorageClass.NO_PROVISIONER));
    assertFitsOnly(using(DATA), "node(s) didn't find available persistent volumes to bind");

    add(new StorageClass("disk", "csi", true, null, List.of()));
    assertFitsOnly(using(DATA), "node(s) did not have enough free storage");
  }

  @Test
  void aClaimThatHasItsNodeIsJudgedBeforeASmallerOne() {
    add(
        new StorageClass("full", "csi", true, null, List.of()),
        StorageClass.of("static", StorageClass.NO_PROVISIONER),
        new VolumeClaim(
            "default", "data", ClaimSpec.of("full", "5Gi"), "", VolumeClaim.State.PENDING, "a1"));
    Pod pod = using(new PodVolume.OwnClaim("small", ClaimSpec.of("static", "1Gi"), true), DATA);

    assertThat(PredicateChecker.standard().check(snapshot, pod, "a1").orElseThrow().reasons())
        .containsExactly("node(s) did not have enough free storage");
  }

  @ParameterizedTest
  @CsvSource({
    "topology.kubernetes.io/zone, b",
    "topology.kubernetes.io/zone, c__b",
    "failure-domain.beta.kubernetes.io/zone, b"
  })
  void aVolumesZoneLabelBindsNodesThatHaveATopology(String key, String zones) {
    snapshot.addNode(Node.builder("bare").build());
    addBound("data", SPEC, Labels.of(key, zones), null);

    assertFitsOnly(using(DATA), "node(s) had no available volume zone", "b1", "bare");
  }

  @Test
  void aMalformedZoneLabelIsIgnored() {
    addBound("data", SPEC, Labels.of(Labels.ZONE, "b__"), null);

    assertFitsEverywhere(using(DATA));
  }
}
