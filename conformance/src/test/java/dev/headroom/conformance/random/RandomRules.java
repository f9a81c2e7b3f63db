package dev.headroom.conformance.random;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static dev.headroom.conformance.random.Dice.APPS;
import static dev.headroom.conformance.random.Dice.HOST;
import static dev.headroom.conformance.random.Dice.NAMESPACES;
import static dev.headroom.conformance.random.Dice.ZONE;
import static dev.headroom.conformance.random.Dice.ZONES;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** A pod's random rules of placement: node selection, tolerations, affinity and spread. */
final class RandomRules {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

  private final Dice dice;
  private final String app;

  RandomRules(Dice dice, String app) {
    this.dice = dice;
    this.app = app;
  }

  void addTo(ObjectNode spec, boolean running) {
    if (dice.on(Topic.SELECTION, 0.3) || dice.on(Topic.SPREAD, 0.2)) {
      spec.set(
          "nodeSelector",
          yaml(dice.pick("disk: ssd", "disk: ''", ZONE + ": " + dice.oneOf(ZONES))));
    }
    if (dice.on(Topic.SELECTION, 0.6) || dice.on(Topic.SPREAD, 0.2)) {
      affinity(spec, "nodeAffinity")
          .putObject(REQUIRED)
          .set("nodeSelectorTerms", dice.few(this::nodeTerm));
    }
    if (dice.on(Topic.SELECTION, 0.7)
        || dice.on(Topic.SPREAD, 0.3)
        || dice.on(Topic.SCORING, 0.3)) {
      spec.set("tolerations", dice.few(this::toleration));
    }
    if (dice.on(Topic.AFFINITY, 0.4) || (running && dice.on(Topic.SCORING, 0.15))) {
      affinity(spec, "podAffinity").set(REQUIRED, dice.few(this::podTerm));
    }
    if (dice.on(Topic.AFFINITY, running ? 0.15 : 0.55)) {
      affinity(spec, "podAntiAffinity").set(REQUIRED, dice.few(this::podTerm));
    }
    if (dice.on(Topic.SPREAD, 0.95)) {
      addConstraints(spec, "DoNotSchedule");
    }
    addPreferences(spec);
  }

  private void addPreferences(ObjectNode spec) {
    if (dice.on(Topic.SCORING, 0.4)) {
      affinity(spec, "nodeAffinity")
          .set(PREFERRED, dice.few(() -> weighted("preference", nodeTerm())));
    }
    for (String kind : List.of("podAffinity", "podAntiAffinity")) {
      if (dice.on(Topic.SCORING, 0.25)) {
        affinity(spec, kind).set(PREFERRED, dice.few(() -> weighted("podAffinityTerm", podTerm())));
      }
    }
    if (dice.on(Topic.SCORING, 0.35) || dice.on(Topic.SPREAD, 0.15)) {
      addConstraints(spec, "ScheduleAnyway");
    }
  }

  private static ObjectNode affinity(ObjectNode spec, String kind) {
    return spec.withObjectProperty("affinity").withObjectProperty(kind);
  }

  private ObjectNode weighted(String field, ObjectNode term) {
    return yaml("{weight: %d, %s: %s}", dice.between(1, 100), field, term);
  }

  private ObjectNode toleration() {
    String key = "key: " + dice.pick("dedicated", "spot", "node.kubernetes.io/unschedulable");
    ObjectNode toleration =
        yaml(
            "{%s}",
            dice.pick(key, key + ", operator: Exists", key + ", value: x", "operator: Exists"));
    return dice.add(
        toleration, "", "", "effect: NoSchedule", "effect: NoExecute", "effect: PreferNoSchedule");
  }

  private ObjectNode nodeTerm() {
    if (dice.chance(0.15)) {
      return yaml(
          "matchFields: [{key: metadata.name, operator: %s, values: [%s]}]",
          dice.pick("In", "NotIn"), dice.chance(0.9) ? dice.oneOf(dice.nodes()) : "gone");
    }
    List<ObjectNode> requirements =
        List.of(
            membership(ZONE, ZONES),
            membership("disk", List.of("ssd", "hdd", "")),
            presence("rack"),
            yaml(
                "{key: cores, operator: %s, values: ['%d']}",
                dice.pick("Gt", "Lt"), dice.pick(4, 16, 32)));
    return dice.chance(0.05) ? yaml("{}") : yaml("matchExpressions: %s", dice.values(requirements));
  }

  private ObjectNode membership(String key, List<String> values) {
    return yaml(
        "{key: %s, operator: %s, values: %s}", key, dice.pick("In", "NotIn"), dice.values(values));
  }

  private ObjectNode presence(String key) {
    return yaml("{key: %s, operator: %s}", key, dice.pick("Exists", "DoesNotExist"));
  }

  private ObjectNode selecting(String topologyKey) {
    String own = "labelSelector: {matchLabels: {app: " + app + "}}";
    String expression = "labelSelector: {matchExpressions: [%s]}";
    return dice.add(
        yaml("topologyKey: %s", topologyKey),
        own,
        own,
        "labelSelector: {matchLabels: {app: " + dice.oneOf(APPS) + "}}",
        expression.formatted(membership("app", APPS)),
        dice.pick("", "labelSelector: {}", expression.formatted(presence("rev"))));
  }

  private ObjectNode podTerm() {
    ObjectNode term = selecting(dice.pick(HOST, HOST, ZONE, "rack"));
    if (term.has("labelSelector") && dice.chance(0.25)) {
      dice.add(term, "matchLabelKeys: [rev]", "mismatchLabelKeys: [rev]");
    }
    if (dice.chance(0.25)) {
      term.set("namespaces", dice.values(NAMESPACES));
    }
    String expression = "namespaceSelector: {matchExpressions: [%s]}";
    return dice.chance(0.5)
        ? term
        : dice.add(
            term,
            "namespaceSelector: {}",
            "namespaceSelector: {matchLabels: {tier: product}}",
            expression.formatted(membership("tier", List.of("product", "other"))),
            expression.formatted(membership("kubernetes.io/metadata.name", NAMESPACES)),
            expression.formatted(presence("tier")));
  }

  private void addConstraints(ObjectNode spec, String whenUnsatisfiable) {
    for (String key : dice.some(List.of(HOST, ZONE, "rack"))) {
      ObjectNode rule = selecting(key).put("maxSkew", dice.pick(1, 1, 2));
      if (rule.has("labelSelector") && dice.chance(0.25)) {
        dice.add(rule, "matchLabelKeys: [rev]");
      }
      dice.add(rule, "", "", "nodeAffinityPolicy: Ignore", "nodeAffinityPolicy: Honor");
      dice.add(rule, "", "", "nodeTaintsPolicy: Ignore", "nodeTaintsPolicy: Honor");
      if (whenUnsatisfiable.equals("DoNotSchedule") && dice.chance(0.2)) {
        rule.put("minDomains", dice.pick(2, 3, 5));
      }
      spec.withArrayProperty("topologySpreadConstraints")
          .add(rule.put("whenUnsatisfiable", whenUnsatisfiable));
    }
  }
}
