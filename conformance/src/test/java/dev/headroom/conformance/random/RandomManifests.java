package dev.headroom.conformance.random;

import static dev.headroom.conformance.plane.Manifests.yaml;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ApiServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The manifests of one random small cluster, and of pods to try on it. A seed decides them. */
public final class RandomManifests {
  /** Every cluster assumes these, which cannot be deleted without a namespace controller. */
  public static final String NAMESPACES =
      """
      {apiVersion: v1, kind: Namespace, metadata: {name: team-a, labels: {tier: product}}}
      ---
      {apiVersion: v1, kind: Namespace, metadata: {name: team-b, labels: {tier: other}}}
      ---
      {apiVersion: v1, kind: Namespace, metadata: {name: ops}}
      """;

  private final Topic topic;
  private final Dice dice;
  private final RandomStorage storage;
  private final RandomPods pods;

  public RandomManifests(long seed, Topic topic) {
    this.topic = topic;
    dice = new Dice(seed, topic);
    storage = new RandomStorage(dice);
    pods = new RandomPods(dice, storage);
  }

  /** Replaces a control plane's objects with this cluster's. Call it first. */
  public void install(ApiServer api) {
    api.clear();
    objects().forEach(api::create);
    int nodes = dice.nodes().size();
    IntStream.range(0, topic == Topic.PREEMPTION ? 8 * nodes : dice.between(nodes / 2, 2 * nodes))
        .mapToObj(i -> pods.resident("resident-" + i))
        .filter(pod -> topic != Topic.PREEMPTION || pods.holdsAlone(pod))
        .filter(api::accepts)
        .forEach(api::create);
  }

  /** Returns pods to try on the cluster, all of which the API server accepts. */
  public List<ObjectNode> probes(ApiServer api, int count) {
    return Stream.iterate(0, i -> i + 1)
        .map(i -> pods.probe("probe-" + i))
        .filter(api::accepts)
        .limit(count)
        .toList();
  }

  private List<ObjectNode> objects() {
    List<ObjectNode> objects = new ArrayList<>();
    dice.nodes().forEach(name -> objects.add(node(name)));
    objects.add(runtimeClass());
    objects.add(priorityClass("low", -5));
    objects.add(priorityClass("usual", 100).put("globalDefault", dice.chance(0.5)));
    objects.add(priorityClass("high", 1000));
    if (topic == Topic.PREEMPTION) {
      objects.add(priorityClass("patient", 500).put("preemptionPolicy", "Never"));
      Dice.NAMESPACES.forEach(
          namespace -> Dice.APPS.forEach(app -> objects.add(budget(namespace, app))));
    }
    if (dice.on(Topic.RESOURCES, 0.7)) {
      objects.add(limitRange());
    }
    if (topic == Topic.VOLUMES
        || topic == Topic.MIXED
        || topic == Topic.NOMINATION
        || topic == Topic.PREEMPTION) {
      objects.addAll(storage.generate());
    }
    if (topic == Topic.SCORING) {
      Dice.APPS.forEach(app -> objects.addAll(selecting(app)));
    }
    return objects;
  }

  private ObjectNode node(String name) {
    ObjectNode node = yaml("{apiVersion: v1, kind: Node, metadata: {name: %s}}", name);
    ObjectNode labels = node.withObject("/metadata/labels").put(Dice.HOST, name);
    labels.put("cores", dice.pick("4", "16", "64", "many"));
    if (dice.chance(0.87)) {
      labels.put(Dice.ZONE, dice.oneOf(Dice.ZONES));
    }
    if (dice.on(Topic.VOLUMES, 0.3)) {
      dice.add(
          labels,
          "topology.kubernetes.io/region: east",
          "failure-domain.beta.kubernetes.io/zone: a");
    }
    dice.add(labels, "", "disk: ssd", "disk: ssd", "disk: hdd", "disk: ''");
    dice.add(labels, "", "rack: r1", "rack: r1", "rack: r2", "rack: r3", "rack: r4", "rack: ''");
    ObjectNode size =
        yaml(
            "{cpu: %s, memory: %s, pods: %d, ephemeral-storage: %s}",
            dice.pick("2", "3920m", "4", "7.5"),
            dice.pick("4Gi", "7901234Ki", "16G"),
            dice.pick(4, 7, 10),
            dice.pick("20Gi", "95491281146"));
    if (dice.on(Topic.RESOURCES, 0.6) || dice.on(Topic.SCORING, 0.5)) {
      size.put("nvidia.com/gpu", dice.pick(1, 4)).put("hugepages-2Mi", dice.pick("0", "512Mi"));
    }
    dice.add(
        node.putObject("status"),
        "capacity: " + size,
        "capacity: %s, allocatable: %1$s".formatted(size));
    if (topic == Topic.SCORING) {
      addImages(node.withObject("/status").putArray("images"));
    }
    ObjectNode spec = node.putObject("spec");
    if (dice.on(Topic.SELECTION, 0.5)
        || dice.on(Topic.SPREAD, 0.2)
        || dice.on(Topic.SCORING, 0.3)) {
      for (String key : dice.some(List.of("dedicated", "spot", "node.kubernetes.io/not-ready"))) {
        String effect =
            dice.on(Topic.SCORING, 0.7)
                ? "PreferNoSchedule"
                : dice.pick("NoSchedule", "NoExecute", "PreferNoSchedule");
        spec.withArrayProperty("taints")
            .addObject()
            .put("key", key)
            .put("value", dice.pick("x", "z", ""))
            .put("effect", effect);
      }
    }
    spec.put("unschedulable", dice.on(Topic.SELECTION, 0.12));
    return node;
  }

  /** Of these, a pod that names {@code example/tool} wants only the one that has a tag. */
  private void addImages(ArrayNode images) {
    for (String image :
        List.of(
            "{names: ['example/app@sha256:0a', 'example/app:1'], sizeBytes: 734003200}",
            "{names: ['example/tool:latest'], sizeBytes: 3500000000}",
            "{names: [example/tool], sizeBytes: 900000000}",
            "{names: ['registry:5000/small:latest'], sizeBytes: 60000000}")) {
      if (dice.chance(0.5)) {
        images.add(yaml(image));
      }
    }
  }

  private ObjectNode runtimeClass() {
    return dice.add(
        yaml(
            "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: kata, overhead: {podFixed: {cpu: 250m, memory: 120Mi}}}"),
        "",
        "scheduling: {nodeSelector: {disk: ssd}, tolerations: [{key: dedicated, operator: Exists}]}");
  }

  private static ObjectNode priorityClass(String name, int value) {
    return yaml(
        "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, value: %d}",
        name, value);
  }

  private ObjectNode budget(String namespace, String app) {
    return yaml(
        "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s, namespace: %s},"
            + " spec: {minAvailable: 1, selector: %s}, status: {observedGeneration: 1,"
            + " disruptionsAllowed: %d, currentHealthy: 3, desiredHealthy: 1, expectedPods: 3}}",
        app,
        namespace,
        dice.pick("{}", "{matchLabels: {rev: '1'}}", "{matchLabels: {app: " + app + "}}"),
        dice.pick(0, 1, 2, 9));
  }

  private ObjectNode limitRange() {
    return yaml(
        "{apiVersion: v1, kind: LimitRange, metadata: {name: defaults, namespace: team-a}, spec: {limits: [{type: Container, %s}]}}",
        dice.pick(
            "defaultRequest: {cpu: 300m, memory: 256Mi}",
            "default: {cpu: 1500m, memory: 2Gi}",
            "default: {cpu: 2}, defaultRequest: {cpu: 700m, ephemeral-storage: 8Gi}",
            "max: {cpu: 1500m}, min: {memory: 60Mi}"));
  }

  /** Returns the objects from which the scheduler derives an app's default spread. */
  private List<ObjectNode> selecting(String app) {
    String metadata = "metadata: {name: %s, namespace: team-a}".formatted(app);
    ObjectNode labels = dice.add(yaml("app: %s", app), "", "", "rev: '1'");
    String template =
        "template: {metadata: {labels: %s}, spec: {containers: [{name: main, image: app}]}}"
            .formatted(labels);
    String set = "{apiVersion: apps/v1, kind: %s, %s, spec: {selector: {matchLabels: %s}, %s}}";
    return List.of(
        yaml(set, "ReplicaSet", metadata, labels, template),
        yaml(set, "StatefulSet", metadata, labels, template),
        yaml("{apiVersion: v1, kind: ReplicationController, %s, spec: {%s}}", metadata, template),
        yaml(
            "{apiVersion: v1, kind: Service, metadata: {name: %s, namespace: %s}, spec: {clusterIP: None, selector: %s}}",
            app, dice.oneOf(Dice.NAMESPACES), dice.pick(labels, yaml("rev: '2'"), yaml("{}"))));
  }
}
