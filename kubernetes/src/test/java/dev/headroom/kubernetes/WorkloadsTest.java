package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.Texts.EMPTY;
import static dev.headroom.kubernetes.Texts.cluster;
import static dev.headroom.kubernetes.Texts.manifests;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Namespace;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSelection;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Taint;
import dev.headroom.core.VolumeClaim;
import dev.headroom.core.Workload;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkloadsTest {
  private static final String TEMPLATE =
      "template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c}]}}";

  private static String controller(String kind, String spec) {
    return "{kind: "
        + kind
        + ", metadata: {name: web}, spec: {"
        + spec.replace("TEMPLATE", TEMPLATE)
        + "}}";
  }

  @ParameterizedTest
  @CsvSource({"DaemonSet, '', 1", "DaemonSet, 'kubernetes.io/hostname: n', 0", "Deployment, '', 0"})
  void aRulePerHostWarnsOfANodeWithNoHostLabel(String kind, String labels, int warned) {
    Cluster cluster = cluster("{kind: Node, metadata: {name: n, labels: {" + labels + "}}}");
    assertThat(manifests(cluster, controller(kind, "TEMPLATE")).cluster().warnings())
        .filteredOn(warning -> warning.contains("node n lacks the label kubernetes.io/hostname"))
        .hasSize(warned);
  }

  private static Workload read(Cluster cluster, String text) {
    return manifests(cluster, text).workloads().get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Deployment | TEMPLATE | 1 | ReplicaSet | pod-template-hash",
        "Deployment | replicas: 2147483647, TEMPLATE | 2147483647 | ReplicaSet | pod-template-hash",
        "ReplicaSet | replicas: 0, TEMPLATE | 0 | ReplicaSet | app",
        "ReplicationController | replicas: '3', selector: {app: web}, TEMPLATE | 3 | ReplicationController | app",
        "StatefulSet | replicas: 4, TEMPLATE | 4 | StatefulSet | controller-revision-hash",
        "Job | parallelism: 8, TEMPLATE | 8 | Job | job-name",
        "Job | parallelism: 8, completions: 5, TEMPLATE | 5 | Job | batch.kubernetes.io/controller-uid",
        "Job | completions: 5, TEMPLATE | 1 | Job | batch.kubernetes.io/job-name",
        "CronJob | jobTemplate: {spec: {parallelism: 2, TEMPLATE}} | 2 | Job | job-name",
        "Rollout | replicas: 6, TEMPLATE | 6 | ReplicaSet | rollouts-pod-template-hash",
        "CloneSet | replicas: 7, TEMPLATE | 7 | CloneSet | app"
      })
  void readsEachController(String kind, String spec, int replicas, String owner, String label) {
    Workload workload = read(EMPTY, controller(kind, spec));
    assertThat(workload.kind()).isEqualTo(kind);
    assertThat(workload.id()).isEqualTo("default/web");
    assertThat(workload.replicas()).isEqualTo(replicas);
    assertThat(workload.template().controller().kind()).isEqualTo(owner);
    assertThat(workload.template().labels()).containsKeys("app", label);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-1", "2147483648", "many"})
  void refusesAWrongCount(String replicas) {
    assertThatThrownBy(
            () -> read(EMPTY, controller("Deployment", "replicas: " + replicas + ", TEMPLATE")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("Deployment web: spec.replicas: must be a");
  }

  @Test
  void generatedNameIsEnough() {
    assertThat(
            read(EMPTY, controller("Job", "TEMPLATE").replace("name: web", "generateName: web-"))
                .id())
        .startsWith("default/web-");
  }

  @Test
  void exportedDeploymentJoinsItsRunningRevision() {
    String revision = "annotations: {deployment.kubernetes.io/revision: '3'}";
    Cluster cluster =
        cluster(
            "{kind: ReplicaSet, metadata: {name: web-abc, ownerReferences: [{kind: Deployment, name: web, controller: true}], "
                + (revision + "}}"));
    String written = controller("Deployment", "TEMPLATE");
    assertThat(
            read(cluster, written.replace("name: web", "name: web, " + revision))
                .template()
                .labels())
        .containsEntry("pod-template-hash", "abc");
    assertThat(read(cluster, written).template().labels()).doesNotContainValue("abc");
  }

  @Test
  void newReplicaSetSelectsItsOwnRevision() {
    Manifests read =
        manifests(EMPTY, controller("Deployment", "selector: {matchLabels: {app: web}}, TEMPLATE"));
    Pod pod = read.workloads().get(0).template();
    assertThat(read.cluster().objects().list(PodSelection.class))
        .containsExactly(
            new PodSelection("default", pod.controller(), LabelSelector.of(pod.labels())));
  }

  @Test
  void claimTemplateGivesEachReplicaAClaimInPlaceOfTheVolumeOfItsName() {
    String spec =
        "volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: ssd, accessModes: [ReadWriteOnce],"
            + " resources: {requests: {storage: 1Gi}}}}], template: {spec: {containers: [{}],"
            + " volumes: [{name: data, emptyDir: {}}]}}";
    PodSpec read = read(EMPTY, controller("StatefulSet", spec)).template().spec();
    assertThat(read.volumes())
        .containsExactly(new PodVolume.OwnClaim("data", ClaimSpec.of("ssd", "1Gi"), false));
    assertThat(read.localVolumes()).isEmpty();
  }

  @Test
  void daemonSetAsksForOnePodOnEachNodeThatTakesIt() {
    Cluster cluster =
        Cluster.of(
            List.of(
                Node.builder("plain").build(),
                Node.builder("cordoned").taint(Taint.UNSCHEDULABLE).build(),
                Node.builder("tainted").taint(Taint.noSchedule("gpu", "")).build()),
            List.of());
    Manifests read = manifests(cluster, controller("DaemonSet", "TEMPLATE"));
    Workload daemons = read.workloads().get(0);
    assertThat(daemons.replicas()).isEqualTo(2);
    PodAffinityTerm away = daemons.template().spec().podAntiAffinity().get(0);
    assertThat(away.selector().matches(daemons.template().labels())).isTrue();
    assertThat(away.selector().matches(Labels.of("app", "web"))).isFalse();
    assertThat(read.cluster().objects().list(DaemonSet.class)).hasSize(1);
  }

  @Test
  void manifestsLeaveBoundClaimsAndNamespaceLabelsAsTheyAre() {
    VolumeClaim bound =
        VolumeClaim.pending("default", "data", ClaimSpec.of("a", "1Gi")).boundTo("pv");
    Cluster cluster =
        Cluster.of(List.of(), List.of(), bound, new Namespace("default", Labels.of("a", "1")));
    ClusterObjects objects =
        manifests(
                cluster,
                controller("Job", "TEMPLATE"),
                "{kind: PersistentVolumeClaim, metadata: {name: data}, spec: {}}",
                "{kind: Namespace, metadata: {name: default, labels: {b: '2'}}}")
            .cluster()
            .objects();
    assertThat(objects.list(VolumeClaim.class)).containsExactly(bound);
    assertThat(objects.namespaceLabels("default")).containsKeys("a", "b");
  }

  @Test
  void customKindsThatShareABuiltInNameAreToldApart() {
    Manifests read =
        manifests(
            EMPTY,
            controller("Service", "TEMPLATE")
                .replace("{kind", "{apiVersion: serving.knative.dev/v1, kind"),
            "{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: v}, spec: {tasks: []}}",
            "{apiVersion: example.com/v1, kind: PersistentVolumeClaim, metadata: {name: c}}",
            "{apiVersion: example.com/v1, kind: Thing, metadata: {name: t}, spec: {template: text, replicas: []}}");
    assertThat(read.workloads()).extracting(Workload::kind).containsExactly("Service");
    assertThat(read.cluster().objects().list(VolumeClaim.class)).isEmpty();
    assertThat(read.cluster().warnings()).singleElement().asString().contains("Job v: skipped");
  }

  @Test
  void exportedPodIsSaidToBeTiedToItsNode() {
    String pod = Texts.podWith("nodeName: n").replace("spec:", "status: {phase: Running}, spec:");
    assertThat(manifests(EMPTY, pod).cluster().warnings())
        .singleElement()
        .asString()
        .contains("spec.nodeName: ties");
  }
}
