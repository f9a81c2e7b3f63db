package dev.headroom.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A small, crowded cluster with admission rules, and a pod that may not fit it, as manifests. */
final class RandomManifests {
  private static final String ZONE = "topology.kubernetes.io/zone";
  private static final String HOST = "kubernetes.io/hostname";
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

  final List<ObjectNode> cluster = new ArrayList<>();
  final List<ObjectNode> groups = new ArrayList<>();
  final ObjectNode pod;

  private final SplittableRandom random;

  RandomManifests(long seed) {
    random = new SplittableRandom(seed);
    int nodes = 2 + random.nextInt(4);
    for (int i = 0; i < nodes; i++) {
      cluster.add(node("n" + i).put("apiVersion", "v1").put("kind", "Node"));
      for (int j = random.nextInt(4); j >= 0; j--) {
        cluster.add(running("p" + i + "-" + j, "n" + i));
      }
    }
    addPolicies();
    for (int i = random.nextInt(3); i > 0; i--) {
      ObjectNode template = node("g" + i);
      template.withObject("/spec").remove("unschedulable");
      template.withObject("/metadata").remove("name");
      template.withObject("/metadata/labels").remove(HOST);
      groups.add(
          yaml(
              "{apiVersion: headroom.dev/v1alpha1, kind: NodeGroup, metadata: {name: g%s}, spec:"
                  + " {maxSize: 9, pricePerHour: %s, nodeSelector: {group: g%s}, template: %s}}",
              i, i, i, template));
    }
    pod = wanted();
  }

  static ObjectNode yaml(String format, Object... values) {
    return (ObjectNode) value(format.formatted(values));
  }

  static JsonNode value(String yaml) {
    return new ObjectMapper().valueToTree(new org.yaml.snakeyaml.Yaml().load(yaml));
  }

  private String pick(String... options) {
    return options[random.nextInt(options.length)];
  }

  private String maybe(double chance, String text) {
    return random.nextDouble() < chance ? text : "";
  }

  private ObjectNode node(String name) {
    return yaml(
        """
        {metadata: {name: %s, labels: {%s: %s, %s: %s, %s}}, spec: {%s%s},
         status: {allocatable: {cpu: 4, memory: 8Gi, pods: %s, example.com/gpu: %s}}}
        """,
        name,
        HOST,
        name,
        ZONE,
        pick("a", "b"),
        maybe(0.5, "disk: " + pick("ssd", "hdd")),
        maybe(0.2, "unschedulable: true,"),
        maybe(
            0.25,
            "taints: [{key: team, %s effect: %s}]"
                .formatted(pick("", "value: 'true',"), pick("NoSchedule", "NoExecute"))),
        pick("4", "9", "9"),
        pick("0", "2", "3"));
  }

  private ObjectNode running(String name, String node) {
    return yaml(
        """
        {apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: %s}, %s},
         spec: {nodeName: %s, priority: %s, %s containers: [{name: c, %s resources: {requests: {cpu: %s, memory: %s}}}]},
         status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}
        """,
        name,
        pick("web", "db", "cache"),
        maybe(0.85, "ownerReferences: [{kind: ReplicaSet, name: r, controller: true}]"),
        node,
        pick("0", "0", "50", "500"),
        maybe(0.08, "affinity: {podAntiAffinity: {%s: [%s]}},".formatted(REQUIRED, term())),
        maybe(0.1, "ports: [{containerPort: 80, hostPort: 80}],"),
        pick("300m", "700m", "1"),
        pick("500M", "1Gi", "2Gi"));
  }

  private String term() {
    return "{topologyKey: %s, labelSelector: {matchLabels: {app: %s}}}"
        .formatted(pick(HOST, ZONE), pick("web", "db"));
  }

  private void addPolicies() {
    for (int value : List.of(10, 100, 1000)) {
      cluster.add(
          yaml(
              "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: c%s}, value: %s, %s}",
              value, value, maybe(0.2, "preemptionPolicy: Never")));
    }
    cluster.add(
        yaml(
            """
            {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db},
             spec: {selector: {matchLabels: {app: db}}, maxUnavailable: %s}}
            """,
            pick("0", "1")));
    cluster.add(
        yaml(
            "{apiVersion: v1, kind: LimitRange, metadata: {name: r}, spec: {limits: [%s]}}",
            pick(
                "",
                "{type: Container, min: {cpu: 500m}}",
                "{type: Pod, min: {cpu: 2}}",
                "{type: Container, default: {cpu: 5}, maxLimitRequestRatio: {cpu: 1500m}}")));
    cluster.add(
        yaml(
            "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {%s}}",
            pick(
                "hard: {pods: 99}",
                "hard: {requests.cpu: 11}",
                "hard: {pods: 0}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [c10, c100]}]}")));
  }

  private String container(String name, String more, String... cpus) {
    String cpu = pick(cpus);
    String gpus = maybe(0.1, "example.com/gpu: " + pick("1", "4") + ",");
    return "{name: %s, %s resources: {requests: {%s cpu: %s, memory: %s}, limits: {%s %s}}}"
        .formatted(
            name,
            more,
            gpus,
            cpu,
            pick("100Mi", "1Gi", "3Gi", "7G"),
            gpus,
            maybe(0.6, "cpu: " + cpu));
  }

  private ObjectNode wanted() {
    String expression =
        "{key: %s}"
            .formatted(
                pick(
                    "disk, operator: In, values: [nvme]",
                    "disk, operator: Exists",
                    "rack, operator: Exists",
                    ZONE + ", operator: NotIn, values: [a]"));
    String affinity =
        maybe(
                0.2,
                "nodeAffinity: {%s: {nodeSelectorTerms: [{matchExpressions: [%s%s]}]}},"
                    .formatted(
                        REQUIRED,
                        expression,
                        maybe(0.5, ", {key: " + ZONE + ", operator: In, values: [b]}")))
            + maybe(0.15, "podAffinity: {%s: [%s, %s]},".formatted(REQUIRED, term(), term()))
            + maybe(0.3, "podAntiAffinity: {%s: [%s, %s]},".formatted(REQUIRED, term(), term()));
    String spread =
        "topologySpreadConstraints: [{maxSkew: 1, topologyKey: %s, whenUnsatisfiable: DoNotSchedule, minDomains: %s, labelSelector: {matchLabels: {app: web}}}],"
            .formatted(pick(ZONE, ZONE, "rack"), pick("1", "3"));
    return yaml(
        """
        {apiVersion: v1, kind: Pod, metadata: {name: wanted, labels: {app: web}},
         spec: {containers: [%s, %s], initContainers: [%s%s], affinity: {%s}, %s %s}}
        """,
        container(
            "main",
            maybe(0.2, "ports: [{containerPort: 80, hostPort: 80}],"),
            "2",
            "2500m",
            "3500m",
            "4"),
        maybe(0.3, container("second", "", "500m", "1")),
        maybe(0.2, container("sidecar", "restartPolicy: Always,", "500m") + ","),
        maybe(0.2, container("init", "", "1", "4")),
        affinity,
        maybe(0.3, spread) + maybe(0.15, "resources: {requests: {cpu: 6}},"),
        maybe(0.2, "nodeSelector: {disk: ssd, " + maybe(0.5, ZONE + ": c") + "}"));
  }
}
