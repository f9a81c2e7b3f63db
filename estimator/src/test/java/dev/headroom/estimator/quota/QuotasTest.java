package dev.headroom.estimator.quota;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.Container;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodStatus;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Requirement;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import dev.headroom.core.VolumeClaim;
import dev.headroom.core.Workload;
import dev.headroom.estimator.replicas.ReplicaCount;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotasTest {
  private static final Node NODE =
      Node.builder("n").allocatable("cpu", "100", "memory", "100Gi").build();
  private static final Pod WEB =
      Pod.builder("web").requests("cpu", "500m", "memory", "1Gi").build();

  private static Resources amounts(String resource, long amount) {
    return Resources.NONE.with(resource, amount);
  }

  private static ResourceQuota quota(String resource, long hard, long used, Requirement... scopes) {
    return new ResourceQuota(
        "default", "q", amounts(resource, hard), amounts(resource, used), List.of(scopes));
  }

  private static ClusterSnapshot cluster(ClusterObject... objects) {
    return DeltaClusterSnapshot.of(Cluster.of(List.of(NODE), List.of(), objects));
  }

  private static Optional<Integer> copies(Pod pod, ResourceQuota quota) {
    return Quotas.limit(cluster(quota), pod).map(QuotaLimit::copies);
  }

  private static Pod web(Consumer<PodSpec.Builder> change) {
    return WEB.toBuilder().editSpec(change).build();
  }

  @ParameterizedTest
  @CsvSource({
    "cpu, 2000, 400, 3",
    "requests.cpu, 2000, 0, 4",
    "requests.memory, 3221225472, 1, 2",
    "pods, 10, 3, 7",
    "count/pods, 10, 4, 6",
    "requests.cpu, 499, 0, 0",
    "requests.cpu, 1000, 1500, 0",
    "requests.cpu, 1000, 9000, 0",
    "pods, 9000000000, 0, 2147483647"
  })
  void admitsWhatIsLeftAndNeverLessThanNothing(String resource, long hard, long used, int copies) {
    assertThat(copies(WEB, quota(resource, hard, used))).contains(copies);
  }

  @Test
  void ignoresOtherNamespacesAndResourcesThatThePodDoesNotUse() {
    assertThat(copies(WEB.toBuilder().namespace("other").build(), quota("pods", 0, 0))).isEmpty();
    assertThat(copies(WEB, quota("requests.nvidia.com/gpu", 1, 5))).isEmpty();
    assertThat(copies(WEB, quota("services", 0, 0))).isEmpty();
  }

  @Test
  void countsLimitsHugePagesAndExtendedResources() {
    Resources requests = Resources.of("cpu", "1", "hugepages-2Mi", "4Mi", "nvidia.com/gpu", "2");
    Pod pod =
        web(spec -> spec.containers(List.of(Container.of(requests, Resources.of("cpu", "3")))));
    assertThat(copies(pod, quota("limits.cpu", 10_000, 0))).contains(3);
    assertThat(copies(pod, quota("hugepages-2Mi", 8 << 20, 0))).contains(2);
    assertThat(copies(pod, quota("requests.nvidia.com/gpu", 9, 0))).contains(4);
  }

  @Test
  void saysWhatRunsOutOrIsMissing() {
    assertThat(Quotas.limit(cluster(quota("requests.cpu", 2000, 400)), WEB))
        .contains(
            new QuotaLimit(
                3,
                "default/q",
                "requests.cpu",
                "exceeded quota: q, requested: requests.cpu=500m, used: requests.cpu=1900m, limited: requests.cpu=2"));
    assertThat(Quotas.limit(cluster(quota("limits.cpu", 2000, 0)), WEB))
        .contains(
            new QuotaLimit(
                0, "default/q", "limits.cpu", "failed quota: q: must specify limits.cpu"));
  }

  @Test
  void countsTheClaimsThatEachReplicaBrings() {
    Pod pod =
        web(
            spec ->
                spec.volume(new PodVolume.OwnClaim("data", ClaimSpec.of("fast", "10Gi"), false)));
    assertThat(copies(pod, quota("requests.storage", 35L << 30, 0))).contains(3);
    assertThat(copies(pod, quota("fast.storageclass.storage.k8s.io/persistentvolumeclaims", 2, 0)))
        .contains(2);
    assertThat(copies(pod, quota("slow.storageclass.storage.k8s.io/persistentvolumeclaims", 2, 0)))
        .isEmpty();
  }

  @Test
  void eachScopePicksItsPods() {
    PodAffinityTerm far =
        new PodAffinityTerm(
            LabelSelector.EVERYTHING, Labels.ZONE, List.of("other"), LabelSelector.NOTHING);
    Map<String, Pod> covered =
        Map.of(
            "Terminating", web(spec -> spec.hasDeadline(true)),
            "BestEffort",
                web(spec -> spec.containers(List.of()).overhead(Resources.of("cpu", "1"))),
            "PriorityClass", web(spec -> spec.priorityClassName("high")),
            "CrossNamespacePodAffinity", web(spec -> spec.awayFrom(far)));
    covered.forEach(
        (scope, pod) -> {
          assertThat(copies(pod, quota("pods", 1, 0, Requirement.exists(scope))))
              .as(scope)
              .contains(1);
          assertThat(copies(WEB, quota("pods", 1, 0, Requirement.exists(scope))))
              .as(scope)
              .isEmpty();
        });
    for (String scope : List.of("Terminating", "BestEffort")) {
      ResourceQuota opposite = quota("pods", 1, 0, Requirement.exists("Not" + scope));
      assertThat(copies(WEB, opposite)).as(scope).contains(1);
      assertThat(copies(covered.get(scope), opposite)).as(scope).isEmpty();
    }
  }

  @Test
  void allScopesMustHold() {
    ResourceQuota quota =
        quota(
            "pods",
            1,
            0,
            Requirement.in("PriorityClass", "high"),
            Requirement.exists("Terminating"));
    assertThat(copies(web(spec -> spec.priorityClassName("high")), quota)).isEmpty();
    assertThat(copies(web(spec -> spec.priorityClassName("high").hasDeadline(true)), quota))
        .contains(1);
  }

  @Test
  void setsShareAQuotaAfterAssumedWorkloads() {
    List<Workload> set = List.of(Workload.of(WEB, 2), Workload.of(WEB.named("db"), 1));
    List<Workload> assumed =
        List.of(Workload.of(WEB, 4), Workload.of(WEB.toBuilder().namespace("other").build(), 9));
    assertThat(Quotas.limit(cluster(quota("pods", 20, 1)), set, assumed).map(QuotaLimit::copies))
        .contains(5);
  }

  @Test
  void theReplicaCountSaysWhenAQuotaBinds() {
    ReplicaEstimator estimator = new ReplicaEstimator(PredicateChecker.standard());
    ReplicaEstimate capped = estimator.estimate(cluster(quota("pods", 3, 0)), WEB);
    assertThat(capped.nodes()).containsExactly(entry("n", 3));
    assertThat(capped.quota().map(QuotaLimit::resource)).contains("pods");
    assertThat(capped.stoppedBy()).isEmpty();
    assertThat(estimator.count(cluster(quota("pods", 3, 7)), WEB))
        .isEqualTo(new ReplicaCount(0, Optional.empty()));
    ReplicaEstimate roomy = estimator.estimate(cluster(quota("pods", 500, 0)), WEB);
    assertThat(roomy.replicas()).isEqualTo(100);
    assertThat(roomy.quota()).isEmpty();
  }

  @Test
  void countsTheUsageOfAQuotaWithoutAStatus() {
    Pod running = WEB.toBuilder().name("running").nodeName("n").build();
    Pod elsewhere = running.toBuilder().namespace("other").build();
    Pod done =
        running.toBuilder().name("done").status(PodStatus.of(PodStatus.Phase.SUCCEEDED)).build();
    ResourceQuota quota = new ResourceQuota("default", "q", amounts("pods", 5), null, List.of());
    Cluster cluster =
        Cluster.of(List.of(NODE), List.of(running, elsewhere, done, WEB.named("pending")), quota);
    assertThat(Quotas.limit(DeltaClusterSnapshot.of(cluster), WEB).map(QuotaLimit::copies))
        .contains(4);
    assertThat(
            Quotas.limit(DeltaClusterSnapshot.of(Quotas.withUsage(cluster)), WEB)
                .map(QuotaLimit::copies))
        .contains(3);
  }

  private static Pod claiming(String attributesClass) {
    ClaimSpec claim =
        new ClaimSpec(
            "fast", List.of("ReadWriteOnce"), 10, false, LabelSelector.EVERYTHING, attributesClass);
    return web(spec -> spec.volume(new PodVolume.OwnClaim("data", claim, false)));
  }

  @Test
  void onlyTheAttributesClassScopePicksClaims() {
    String claims = "count/persistentvolumeclaims";
    ResourceQuota gold = quota(claims, 5, 1, Requirement.in("VolumeAttributesClass", "gold"));

    assertThat(copies(claiming("gold"), gold)).contains(4);
    assertThat(copies(claiming("silver"), gold)).isEmpty();
    assertThat(copies(claiming(""), gold)).isEmpty();
    assertThat(copies(claiming("gold"), quota(claims, 5, 1, Requirement.exists("NotTerminating"))))
        .isEmpty();
  }

  @Test
  void affinityCrossesNamespacesByASelectorButNotWithinItsOwn() {
    ResourceQuota quota = quota("pods", 1, 0, Requirement.exists("CrossNamespacePodAffinity"));
    PodAffinityTerm own = PodAffinityTerm.of(LabelSelector.EVERYTHING, Labels.ZONE);
    PodAffinityTerm any =
        new PodAffinityTerm(
            LabelSelector.EVERYTHING, Labels.ZONE, List.of(), LabelSelector.EVERYTHING);

    assertThat(copies(web(spec -> spec.near(own)), quota)).isEmpty();
    assertThat(copies(web(spec -> spec.near(any)), quota)).contains(1);
  }

  @Test
  void anExtendedResourceWithoutItsPrefixCountsOnlyIfTheStatusTracksIt() {
    String gpu = "nvidia.com/gpu";
    Pod pod = web(spec -> spec.requests(gpu, "2"));

    assertThat(copies(pod, quota(gpu, 9, 2))).contains(3);
    assertThat(
            copies(
                pod, new ResourceQuota("default", "q", amounts(gpu, 9), Resources.NONE, List.of())))
        .isEmpty();
    assertThat(copies(pod, new ResourceQuota("default", "q", amounts(gpu, 9), null, List.of())))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"pods, 5", "count/pods, 4", "persistentvolumeclaims, 3"})
  void withoutAStatusFinishedPodsCountOnlyAsObjectsAndClaimsCountToo(String resource, int copies) {
    Pod done = WEB.toBuilder().status(PodStatus.of(PodStatus.Phase.FAILED)).build();
    Cluster cluster =
        Cluster.of(
            List.of(NODE),
            List.of(done),
            new ResourceQuota("default", "q", amounts(resource, 5), null, List.of()),
            VolumeClaim.pending("default", "one", ClaimSpec.of("fast", "1")),
            VolumeClaim.pending("default", "two", ClaimSpec.of("fast", "1")));

    assertThat(
            Quotas.limit(DeltaClusterSnapshot.of(Quotas.withUsage(cluster)), claiming(""))
                .map(QuotaLimit::copies))
        .contains(copies);
  }

  @Test
  void aStatusIsTrustedOverThePodsThatAreListed() {
    Cluster cluster = Cluster.of(List.of(NODE), List.of(WEB), quota("pods", 10, 7));

    assertThat(
            Quotas.limit(DeltaClusterSnapshot.of(Quotas.withUsage(cluster)), WEB)
                .map(QuotaLimit::copies))
        .contains(3);
  }

  @Test
  void aComponentWithNoReplicasNeedNotNameItsRequests() {
    List<Workload> set =
        List.of(Workload.of(WEB, 1), Workload.of(Pod.builder("idle").requests().build(), 0));

    assertThat(Quotas.limit(cluster(quota("cpu", 2000, 0)), set, List.of()).map(QuotaLimit::copies))
        .contains(4);
  }
}
