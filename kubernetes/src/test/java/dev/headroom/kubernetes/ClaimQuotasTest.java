package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.Texts.cluster;
import static dev.headroom.kubernetes.Texts.manifests;
import static dev.headroom.kubernetes.Texts.podWith;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.ResourceQuota;
import dev.headroom.estimator.quota.Quotas;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The claims of manifests, under a namespace's quotas. */
class ClaimQuotasTest {
  private static final String STATUS = "status: {used: {requests.storage: 4Gi}}";

  private static String claim(String name, int gibibytes) {
    return ("{kind: PersistentVolumeClaim, metadata: {name: %s},"
            + " spec: {storageClassName: ssd, resources: {requests: {storage: %dGi}}}}")
        .formatted(name, gibibytes);
  }

  /** Applies a claim that exists, of 4Gi, and two new ones of 3Gi. */
  private static Cluster applied(String hard, String status) {
    String quota =
        "{kind: ResourceQuota, metadata: {name: q}, spec: {hard: {%s}}, %s}"
            .formatted(hard, status);
    return manifests(
            cluster(quota, claim("old", 4)),
            podWith(""),
            claim("old", 4),
            claim("a", 3),
            claim("b", 3))
        .cluster();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "requests.storage: 9Gi | '' | takes requests.storage to 10Gi, and quota q allows 9Gi",
        "requests.storage: 9Gi | " + STATUS + " | to 10Gi",
        "persistentvolumeclaims: 2 | '' | to 3, and quota q allows 2",
        "ssd.storageclass.storage.k8s.io/requests.storage: 7Gi | '' | to 10Gi"
      })
  void theClaimThatExceedsAQuotaIsRefused(String hard, String status, String message) {
    assertThat(KubernetesReader.unsimulated(applied(hard, status)))
        .singleElement()
        .asString()
        .contains("PersistentVolumeClaim b", message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", STATUS})
  void claimsThatFitAreChargedOnce(String status) {
    Cluster cluster =
        applied(
            "requests.storage: 10Gi, hdd.storageclass.storage.k8s.io/requests.storage: 0", status);
    assertThat(KubernetesReader.unsimulated(cluster)).isEmpty();
    ResourceQuota quota = Quotas.withUsage(cluster).objects().list(ResourceQuota.class).get(0);
    assertThat(quota.used().get("requests.storage")).isEqualTo(10L << 30);
  }
}
