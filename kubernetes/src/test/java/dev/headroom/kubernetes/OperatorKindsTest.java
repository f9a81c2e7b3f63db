package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.Texts.cluster;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Resources;
import dev.headroom.core.Workload;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The built-in table of kinds. In the manifests, POD stands for a template of one CPU. */
class OperatorKindsTest {
  private static final Cluster CLUSTER =
      cluster(
          "{kind: StorageClass, provisioner: d, volumeBindingMode: WaitForFirstConsumer, metadata:"
              + " {name: ssd, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}}");
  private static final String DEPLOYMENT = object("apps Deployment", "replicas: 2, template: POD");

  /** Returns an object named x, of a group and a kind. */
  static String object(String groupAndKind, String spec) {
    return "{apiVersion: %s, metadata: {name: x}, spec: {%s}}"
        .formatted(groupAndKind.replace(" ", "/v1, kind: "), spec)
        .replace("POD", "{spec: {containers: [{name: node, resources: {requests: {cpu: 1}}}]}}");
  }

  /** Lists each workload as its name, its replicas and the millicores of one. */
  static String demand(Manifests read) {
    return read.workloads().stream()
        .map(
            each ->
                each.template().name()
                    + (" " + each.replicas() + "*" + each.template().spec().requests().get("cpu")))
        .collect(Collectors.joining(", "));
  }

  private static Manifests read(String... documents) {
    return Texts.manifests(CLUSTER, documents);
  }

  private static Pod pod(String document, int index) {
    return read(document).workloads().get(index).template();
  }

  private static List<String> unsimulated(String... documents) {
    return KubernetesReader.unsimulated(read(documents).cluster());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          jobset.x-k8s.io JobSet | replicatedJobs: [{name: a, template: {spec: {template: POD}}}, \
            {name: b, replicas: 3, template: {spec: {parallelism: 5, completions: 4, template: POD}}}] \
            | x-a 1*1000, x-b 12*1000
          leaderworkerset.x-k8s.io LeaderWorkerSet | replicas: 2, leaderWorkerTemplate: {size: 4, \
            workerTemplate: POD} | x-leader 2*1000, x-worker 6*1000
          leaderworkerset.x-k8s.io LeaderWorkerSet | leaderWorkerTemplate: {workerTemplate: POD, \
            leaderTemplate: {spec: {containers: [{name: c}]}}} | x-leader 1*0
          kubeflow.org PyTorchJob | elasticPolicy: {minReplicas: 4}, pytorchReplicaSpecs: \
            {Master: {template: POD}, Worker: {replicas: 2, template: POD}} | x-master 1*1000, x-worker 4*1000
          kubeflow.org TFJob | tfReplicaSpecs: {PS: {replicas: 2, template: POD}} | x-ps 2*1000
          kubeflow.org MPIJob | mpiReplicaSpecs: {Launcher: {template: POD}, Worker: {replicas: 8, \
            template: POD}} | x-launcher 1*1000, x-worker 8*1000
          ray.io RayCluster | enableInTreeAutoscaling: true, headGroupSpec: {template: POD}, \
            workerGroupSpecs: [{groupName: a, replicas: 1, minReplicas: 3, numOfHosts: 2, template: POD}, \
            {groupName: a, replicas: 9, maxReplicas: 5, template: POD}, {replicas: 4, suspend: true, \
            template: POD}] | x-head 1*1500, x-a 6*1000, x-a-2 5*1000, x-2 0*1000
          ray.io RayJob | rayClusterSpec: {headGroupSpec: {template: POD}} | x-head 1*1000, x-submitter 1*500
          ray.io RayJob | submissionMode: HTTPMode, rayClusterSpec: {headGroupSpec: {template: POD}} \
            | x-head 1*1000
          ray.io RayJob | clusterSelector: {a: b}, submitterPodTemplate: POD | x-submitter 1*1000
          ray.io RayService | rayClusterConfig: {headGroupSpec: {template: POD}, workerGroupSpecs: \
            [{groupName: w, minReplicas: 2, template: POD}]} | x-head 1*1000, x-w 2*1000
          batch.volcano.sh Job | tasks: [{name: a, replicas: 6, template: POD}] | x-a 6*1000
          batch.volcano.sh CronJob | jobTemplate: {spec: {tasks: [{replicas: 2, template: POD}]}} | x-0 2*1000
          argoproj.io Rollout | replicas: 6, template: POD | x 6*1000
          keda.sh ScaledJob | minReplicaCount: 3, jobTargetRef: {parallelism: 2, template: POD} | x 6*1000
          serving.knative.dev Service | template: {metadata: {annotations: \
            {autoscaling.knative.dev/min-scale: '4'}}, spec: {containers: [{image: i}]}} | x 4*25
          monitoring.coreos.com Prometheus | replicas: 2, shards: 3, resources: {requests: {cpu: 2}}, \
            thanos: {resources: {requests: {cpu: 1}}} | x 6*3010
          monitoring.coreos.com Alertmanager | containers: [{name: config-reloader, resources: \
            {limits: {cpu: 1}}}] | x 1*1000
          postgresql.cnpg.io Cluster | instances: 3, resources: {limits: {cpu: 2}} | x 3*2000
          kafka.strimzi.io Kafka | kafka: {replicas: 5, resources: {requests: {cpu: 4}}}, zookeeper: \
            {replicas: 3}, entityOperator: {topicOperator: {resources: {requests: {cpu: 1}}}, userOperator: \
            {resources: {requests: {cpu: 2}}}} | x-kafka 5*4000, x-zookeeper 3*0, x-entity-operator 1*3000
          kafka.strimzi.io KafkaConnect | replicas: 2, resources: {requests: {cpu: 1}} | x 2*1000
          sparkoperator.k8s.io SparkApplication | driver: {cores: 2, coreRequest: 500m}, executor: \
            {cores: 4, instances: 10} | x-driver 1*500, x-executor 10*4000
          sparkoperator.k8s.io SparkApplication | dynamicAllocation: {enabled: true, minExecutors: 7}, \
            sparkConf: {spark.executor.cores: '3'} | x-driver 1*1000, x-executor 7*3000
          """)
  void findsEachTemplateAndItsCount(String kind, String spec, String expected) {
    Manifests read = read(object(kind, spec));
    assertThat(demand(read)).isEqualTo(expected);
    assertThat(read.cluster().warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "type: Scala, executor: {memory: 512m} | 896Mi",
        "type: Scala, executor: {memory: 10g} | 11Gi",
        "type: Python, executor: {memory: 10g}, sparkConf: {spark.executor.pyspark.memory: '1024'} | 15Gi",
        "memoryOverheadFactor: '0.5', executor: {memory: 2g} | 3Gi",
        "executor: {memory: 2g, memoryOverhead: 2g} | 4Gi"
      })
  void sparkAddsItsOverheadToTheHeap(String spec, String memory) {
    assertThat(pod(object("sparkoperator.k8s.io SparkApplication", spec), 1).spec().requests())
        .isEqualTo(Resources.of("cpu", "1", "memory", memory));
  }

  @Test
  void postgresInstancesKeepApartAndHaveTheirClaims() {
    Pod pod =
        pod(
            object(
                "postgresql.cnpg.io Cluster",
                "affinity: {podAntiAffinityType: required}, storage: {size: 2Gi}, walStorage: {size: 1Gi}"),
            0);
    assertThat(pod.spec().podAntiAffinity())
        .singleElement()
        .matches(term -> term.topologyKey().equals(Labels.HOSTNAME))
        .matches(term -> term.selector().matches(pod.labels()));
    assertThat(pod.spec().volumes())
        .extracting(volume -> ((PodVolume.OwnClaim) volume).template().bytes())
        .containsExactly(2L << 30, 1L << 30);
  }

  @Test
  void volcanoJobsAreForVolcano() {
    String job = object("batch.volcano.sh Job", "tasks: [{replicas: 1, template: POD}]");
    assertThat(pod(job, 0).spec().schedulerName()).isEqualTo("volcano");
  }

  @Test
  void nodePoolInheritsFromItsKafka() {
    String pool =
        object(
                "kafka.strimzi.io KafkaNodePool",
                "replicas: 4, storage: {type: jbod, volumes: [{id: 0, type: persistent-claim, size: 1Gi},"
                    + " {id: 1, type: persistent-claim, size: 1Gi}]}")
            .replace("{name: x}", "{name: pool, labels: {strimzi.io/cluster: x}}");
    String kafka = object("kafka.strimzi.io Kafka", "kafka: {resources: {requests: {cpu: 3}}}");
    assertThat(demand(read(pool, kafka))).isEqualTo("pool 4*3000");
    assertThat(unsimulated(pool, kafka)).isEmpty();
    assertThat(pod(pool, 0).spec().volumes()).hasSize(2);
    assertThat(unsimulated(pool)).singleElement().asString().contains("from its Kafka");
    assertThat(unsimulated(kafka)).singleElement().asString().contains("KafkaNodePools");
  }

  @Test
  void rolloutTakesTheTemplateThatItRefersTo() {
    String rollout =
        object("argoproj.io Rollout", "replicas: 5, workloadRef: {kind: Deployment, name: x}");
    assertThat(demand(read(rollout, DEPLOYMENT))).isEqualTo("x 5*1000, x 2*1000");
    assertThat(unsimulated(rollout, DEPLOYMENT.replace("{name: x}", "{name: x, namespace: b}")))
        .singleElement()
        .asString()
        .contains("Deployment x, which is not among the manifests");
  }

  @Test
  void trainJobScalesItsRuntime() {
    String job =
        object(
            "trainer.kubeflow.org TrainJob",
            "runtimeRef: {name: x}, trainer: {numNodes: 8, resourcesPerNode: {requests: {cpu: 6}}}");
    String runtime =
        object(
            "trainer.kubeflow.org ClusterTrainingRuntime",
            "template: {spec: {replicatedJobs: [{name: fetch, template: {spec: {template: POD}}},"
                + " {name: node, template: {spec: {template: POD}}}]}}");
    assertThat(demand(read(job, runtime))).isEqualTo("x-fetch 1*1000, x-node 8*6000");
    assertThat(unsimulated(job, runtime)).isEmpty();
    assertThat(unsimulated(job)).singleElement().asString().contains("ClusterTrainingRuntime x");
  }

  @ParameterizedTest
  @CsvSource({
    "autoscaling HorizontalPodAutoscaler, minReplicas: 10, 2, 10",
    "autoscaling HorizontalPodAutoscaler, minReplicas: 10, 12, 12",
    "autoscaling HorizontalPodAutoscaler, minReplicas: 10, 0, 0",
    "keda.sh ScaledObject, minReplicaCount: 4, 0, 4",
    "keda.sh ScaledObject, maxReplicaCount: 4, 2, 2"
  })
  void autoscalerRaisesItsTarget(String kind, String bound, int written, int wanted) {
    String scaler = object(kind, bound + ", scaleTargetRef: {kind: Deployment, name: x}");
    Manifests read = read(scaler, DEPLOYMENT.replace("replicas: 2", "replicas: " + written));
    assertThat(read.workloads()).extracting(Workload::replicas).containsExactly(wanted);
    assertThat(read.cluster().warnings()).isEmpty();
  }

  @Test
  void autoscalerCountsGroupsOfALeaderWorkerSet() {
    assertThat(
            demand(
                read(
                    object(
                        "leaderworkerset.x-k8s.io LeaderWorkerSet",
                        "leaderWorkerTemplate: {size: 3, workerTemplate: POD}"),
                    hpa("LeaderWorkerSet", 4))))
        .isEqualTo("x-leader 4*1000, x-worker 8*1000");
  }

  private static String hpa(String kind, int min) {
    return object(
        "autoscaling HorizontalPodAutoscaler",
        "minReplicas: " + min + ", scaleTargetRef: {name: x, kind: " + kind + "}");
  }

  private static Cluster running(String owner, String labels) {
    return cluster(
        "{kind: Pod, metadata: {name: p, labels: {%s}, ownerReferences: [{%s, controller: true}]}}"
            .formatted(labels, owner));
  }

  @Test
  void autoscalerOfARunningWorkloadIsUnsimulatedUnlessItIsMet() {
    Cluster cluster = running("kind: ReplicaSet, name: x-abc", "");
    String other = Texts.podWith("").replace("name: p", "name: other");
    assertThat(Texts.manifests(cluster, other, hpa("Deployment", 1)).cluster().warnings())
        .isEmpty();
    assertThat(
            KubernetesReader.unsimulated(Texts.manifests(cluster, hpa("Deployment", 3)).cluster()))
        .singleElement()
        .asString()
        .contains("wants at least 3 of Deployment/x, which has 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "apps Deployment | template: POD | kind: ReplicaSet, name: x-5d8f | '' | 1",
        "apps Deployment | template: POD | kind: ReplicaSet, name: x-api-5d8f | '' | 0",
        "apps StatefulSet | template: POD | kind: StatefulSet, name: x | '' | 1",
        "batch CronJob | jobTemplate: {spec: {template: POD}} | kind: Job, name: x-2901 | '' | 1",
        "monitoring.coreos.com Prometheus | replicas: 1 | kind: StatefulSet, name: prometheus-x"
            + " | app.kubernetes.io/name: prometheus, app.kubernetes.io/instance: x | 1"
      })
  void saysThatCopiesOfARunningWorkloadAreExtra(
      String kind, String spec, String owner, String labels, int warned) {
    Cluster after = Texts.manifests(running(owner, labels), object(kind, spec)).cluster();
    assertThat(after.warnings()).hasSize(warned).allMatch(each -> each.endsWith("extra copies"));
    assertThat(KubernetesReader.unsimulated(after)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"test, 1", "test-success, 1", "'test, post-install', 2", "pre-install, 2"})
  void helmTestsAreNoWorkloads(String hook, int workloads) {
    String pod =
        Texts.podWith("")
            .replace("labels:", "annotations: {helm.sh/hook: '" + hook + "'}, labels:");
    assertThat(read(DEPLOYMENT, pod).workloads()).hasSize(workloads);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "example.com Db | replicas: 3 | spec.replicas: skipped",
        "example.com Db | nodeSets: [{count: 3}] | spec.nodeSets[0].count: skipped",
        "example.com Db | a: {resources: {requests: {cpu: 1}}} | spec.a.resources.requests: skipped",
        "example.com Db | steps: [{image: i}] | spec.steps[0].image: skipped",
        "example.com Db | roles: {a: POD} | spec.roles.a.spec.containers: skipped",
        "example.com QueueCluster | a: b | kind: skipped",
        "example.com Db | template: POD, size: 5 | spec.size: is not read",
        "helm.toolkit.fluxcd.io HelmRelease | chart: {} | render",
        "ray.io RayCluster | head: POD | no pod template at ray.headGroupSpec.template",
        "kubeflow.org TFJob | replicaSpecs: {} | none of its pod templates",
        "argoproj.io Rollout | template: {spec: {containers: [{resource: {}}]}} | did you mean resources?",
        "sparkoperator.k8s.io SparkApplication | sparkConf: {spark.executor.resource.gpu.amount: '1'} | sparkConf"
      })
  void namesWhatItCannotRead(String kind, String spec, String expected) {
    assertThat(unsimulated(object(kind, spec)))
        .singleElement()
        .asString()
        .startsWith("in.yaml:1: " + kind.split(" ")[1] + " x: ")
        .contains(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{apiVersion: template.openshift.io/v1, kind: Template, objects: [{spec: {replicas: 2}}]}",
        "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, replicas: [{count: 9}]}",
        "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: j, annotations:"
            + " {leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology: rack}}, spec: {}}"
      })
  void namesDemandThatStandsOutsideASpec(String object) {
    assertThat(unsimulated(object)).hasSize(1);
  }

  @Test
  void saysNothingOfObjectsThatRunNoPods() {
    String[] documents = {
      DEPLOYMENT,
      object("monitoring.coreos.com ServiceMonitor", "endpoints: [{port: web}]"),
      object("example.com Key", "privateKey: {size: 2048}"),
      object("kafka.strimzi.io KafkaTopic", "replicas: 3"),
      object("kyverno.io ClusterPolicy", "pattern: POD"),
      object("apiextensions.k8s.io CustomResourceDefinition", "schema: {containers: {a: b}}")
    };
    assertThat(read(documents).cluster().warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "postgresql.cnpg.io Cluster | storage: {size: 1GB} | Cluster x: spec.storage.size:",
        "postgresql.cnpg.io Cluster | instances: -1 | Cluster x: spec.instances: must be a whole",
        "monitoring.coreos.com Prometheus | shards: many | x: spec.shards: must be a number",
        "monitoring.coreos.com Prometheus | replicas: 99999, shards: 99999 | x: must be a whole",
        "monitoring.coreos.com Prometheus | resources: {limits: {cpu: lots}} | x: spec.resources.limits.cpu:",
        "sparkoperator.k8s.io SparkApplication | driver: {memory: 1.5g} | x: spec.driver.memory: must be a size",
        "kafka.strimzi.io KafkaNodePool | roles: [] | x: spec.replicas: is required"
      })
  void blamesTheFieldAsItWasWritten(String kind, String spec, String expected) {
    assertThatThrownBy(() -> read(object(kind, spec)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith("in.yaml:1: ")
        .hasMessageContaining(expected);
  }
}
