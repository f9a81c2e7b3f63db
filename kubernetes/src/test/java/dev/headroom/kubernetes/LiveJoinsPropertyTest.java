package dev.headroom.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.Controller;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceSlice;
import dev.headroom.core.Revision;
import dev.headroom.core.StorageClass;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.live.KindStore;
import dev.headroom.kubernetes.internal.live.MirrorFeed;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.NodeInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

/** The watch joins change by change what a file's reader joins all at once. */
class LiveJoinsPropertyTest {
  private static final Pattern CHOICE = Pattern.compile("<([^>]*)>");
  private static final String TEMPLATE =
      "selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}},"
          + " spec: {priorityClassName: high, containers: [{name: c}]}}";

  /** Objects that depend on each other. Of {@code <a|b>}, one is chosen. */
  private static final List<String> OBJECTS =
      List.of(
          "v1 Node <n1|n2> status: {allocatable: {cpu: <4|8>, pods: 9}}",
          "v1 Pod ns/<a|b|c>,labels:{app:<web|db>} spec: {nodeName: '<n1|n2|>', priorityClassName: high, containers: [{name: c}]}",
          "v1 Pod ns/<c|d|e>,labels:{scheduling.x-k8s.io/pod-group:<g|h>} spec: {nodeName: '<n1|>', containers: [{name: c, resources: {requests: {cpu: 1}}}]}",
          "v1 Pod ns/<e|f>,labels:{jobset.sigs.k8s.io/job-key:k} spec: {nodeName: '<n1|>', containers: [{name: c}]}",
          "v1 Pod ns/<u|v> spec: {nodeName: <n1|n2>, containers: [{name: c}], resourceClaims: [{name: r, resourceClaimName: <gpu|other>}]}",
          "scheduling.x-k8s.io/v1alpha1 PodGroup ns/<g|h> spec: {minMember: <2|3>, minResources: {cpu: 2}}",
          "scheduling.k8s.io/v1 PriorityClass high value: <10|20>",
          "v1 LimitRange ns/usual spec: {limits: [{type: Container, defaultRequest: {cpu: <1|2>}}]}",
          "v1 Namespace ns,annotations:{openshift.io/node-selector:'<a=b|a=c|>'} spec: {}",
          "apps/v1 DaemonSet ns/agent spec: {" + TEMPLATE + "}",
          "apps/v1 Deployment ns/web spec: {replicas: <1|2>, " + TEMPLATE + "}",
          "apps/v1 ReplicaSet ns/web-<x|y>,annotations:{deployment.kubernetes.io/revision:'<1|2>'},ownerReferences:[{kind:Deployment,name:web,controller:true}] spec: {selector: {}}",
          "policy/v1 PodDisruptionBudget ns/web spec: {minAvailable: <0|1>, selector: {matchLabels: {app: web}}}<|, status: {disruptionsAllowed: 7}>",
          "storage.k8s.io/v1 StorageClass fast provisioner: <disk|other>",
          "storage.k8s.io/v1 CSIDriver disk spec: {storageCapacity: <true|false>, attachRequired: <true|false>}",
          "storage.k8s.io/v1 CSIStorageCapacity ns/<r1|r2> storageClassName: <fast|slow>, capacity: <1|2>Gi, nodeTopology: {}",
          "storage.k8s.io/v1 CSINode <n1|n2> spec: {drivers: [{name: disk, allocatable: {count: <1|2>}}]}",
          "storage.k8s.io/v1 VolumeAttachment <a1|a2> spec: {attacher: disk, nodeName: <n1|n2>, source: {persistentVolumeName: pv}}",
          "resource.k8s.io/v1 ResourceSlice <s1|s2|s3> spec: {driver: gpu, nodeName: <n1|n2>, pool: {name: <p|q>, generation: <1|2>, resourceSliceCount: 1}, devices: [{name: <d0|d1>}]}",
          "resource.k8s.io/v1 ResourceClaim ns/gpu spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu}}]}}, status: {reservedFor: [{resource: pods, name: <u|v>}], allocation: {devices: {results: [{request: r, driver: gpu, pool: p, device: d0}]}}}");

  private static final List<Class<? extends ClusterObject>> JOINED =
      List.of(
          Controller.class,
          DaemonSet.class,
          DisruptionBudget.class,
          ResourceClaim.class,
          ResourceSlice.class,
          Revision.class,
          StorageClass.class);

  static LongStream seeds() {
    return LongStream.range(0, 8);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aMirrorEqualsAFileOfTheSameObjects(long seed) {
    Random random = new Random(seed);
    ClusterMirror mirror = new ClusterMirror();
    MirrorFeed feed = new MirrorFeed(mirror, VersionChoice.DETECTED.detection(), true);
    Map<Kind, KindStore> stores = new HashMap<>();
    Map<String, String> present = new TreeMap<>();
    for (int step = 0; step < 300; step++) {
      JsonNode object = object(random);
      Kind kind =
          Kinds.ALL.stream()
              .filter(
                  each ->
                      each.name().equals(object.get("kind").asText())
                          && each.apiVersion().equals(object.get("apiVersion").asText()))
              .findFirst()
              .orElseThrow();
      KindStore store = stores.computeIfAbsent(kind, unused -> new KindStore(kind, feed));
      KindStore.Name name = KindStore.Name.of(object);
      if (random.nextInt(4) == 0) {
        present.remove(kind.name() + name);
        store.remove(name);
      } else {
        present.put(kind.name() + name, object.toString());
        store.put(object);
      }
      if (random.nextBoolean() && !present.isEmpty()) {
        feed.publish();
        Cluster file =
            Texts.cluster(
                "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": "
                    + present.values()
                    + "}");
        assertThat(contents(mirror.branch(PredicateChecker.standard())))
            .as("after %s", object)
            .containsExactlyInAnyOrderElementsOf(contents(Headroom.of(file)));
      }
    }
  }

  private static JsonNode object(Random random) {
    String[] parts =
        CHOICE
            .matcher(OBJECTS.get(random.nextInt(OBJECTS.size())))
            .replaceAll(
                choice -> {
                  String[] options = choice.group(1).split("\\|", -1);
                  return options[random.nextInt(options.length)];
                })
            .split(" ", 4);
    String metadata =
        (parts[2].startsWith("ns/")
                ? parts[2].replace("ns/", "namespace:ns,name:")
                : "name:" + parts[2])
            .replace(":", ": ");
    return new ObjectMapper()
        .valueToTree(
            new Yaml()
                .load(
                    "{apiVersion: %s, kind: %s, metadata: {%s}, %s}"
                        .formatted(parts[0], parts[1], metadata, parts[3])));
  }

  private static List<Object> contents(Headroom headroom) {
    List<Object> all = new ArrayList<>(headroom.pendingPods());
    for (NodeInfo node : headroom.snapshot().nodes()) {
      all.add(node.node());
      all.addAll(node.pods());
    }
    JOINED.forEach(type -> all.addAll(headroom.snapshot().objects().list(type)));
    return all;
  }
}
