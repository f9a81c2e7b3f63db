package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Node;
import dev.headroom.core.NodePool;
import dev.headroom.core.Requirement;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.Taints;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Karpenter NodePool as it is written.
 *
 * @param template the labels, annotations and taints that each of its nodes gets
 * @param minValues how many values of a label the instance types that fit a node must have
 * @param provider the API group of its node class
 * @param kubelet its own settings, which only {@code v1beta1} has
 * @param idle why it adds no nodes for pods; empty if it does
 */
public record PoolSpec(
    NodePool pool,
    int weight,
    Node template,
    List<Requirement> requirements,
    Map<String, Integer> minValues,
    List<Taint> startupTaints,
    String provider,
    String nodeClass,
    @Nullable Kubelet kubelet,
    String idle)
    implements ClusterObject {
  public static final Kind KIND =
      Kind.of(
          "karpenter.sh/v1",
          "NodePool",
          "nodepools",
          "metadata{deletionTimestamp} status{conditions{type status}} spec?{limits weight replicas"
              + " disruption?{consolidationPolicy consolidateAfter -expireAfter"
              + " budgets!{nodes reasons schedule duration}}"
              + " template?{metadata?{labels annotations} spec?{nodeClassRef{group name}"
              + " requirements!{key operator values minValues} -expireAfter -terminationGracePeriod"
              + (" -resources " + Kubelet.FIELDS + " " + Taints.TAINTS)
              + (" " + Taints.TAINTS.replace("taints", "startupTaints") + "}}}"),
          (object, into) -> into.add(decode(object)));

  private static final Pattern BUDGET = Pattern.compile("(100|\\d{1,2})%|\\d{1,9}");

  /** Returns a pool that may buy any instance type that meets some requirements. */
  static PoolSpec of(String name, List<Requirement> requirements) {
    NodePool pool = new NodePool(name, Resources.NONE, NodePool.Disruption.DEFAULT);
    Node bare = Node.builder(name).build();
    return new PoolSpec(pool, 0, bare, requirements, Map.of(), List.of(), "", "", null, "");
  }

  @Override
  public String name() {
    return pool.name();
  }

  /** Returns a message about the pool. */
  String about(String predicate) {
    return "NodePool " + name() + " " + predicate;
  }

  /** Returns whether the pool's nodes may have a value for a label, or lack it if that is null. */
  boolean allows(String key, @Nullable String value) {
    String fixed = template.labels().get(key);
    for (Requirement each : requirements) {
      if (each.key().equals(key) && !each.accepts(value)) {
        return false;
      }
    }
    return fixed == null || fixed.equals(value);
  }

  /** Returns the values of a label that the pool names, and allows. */
  List<String> named(String key) {
    return Stream.concat(
            Stream.ofNullable(template.labels().get(key)),
            requirements.stream()
                .filter(each -> each.key().equals(key))
                .filter(each -> each.operator() == Requirement.Operator.IN)
                .flatMap(each -> each.values().stream()))
        .distinct()
        .filter(value -> allows(key, value))
        .toList();
  }

  /** Returns a node that says which of its taints its pool expects to be lifted. */
  public static Node joined(Node node, ClusterObjects objects) {
    String pool = node.taints().isEmpty() ? null : node.labels().get(NodePool.LABEL);
    String keys =
        Optional.ofNullable(pool).flatMap(name -> objects.find(PoolSpec.class, name)).stream()
            .flatMap(spec -> spec.startupTaints().stream())
            .map(Taint::key)
            .collect(Collectors.joining(","));
    return keys.isEmpty() || "true".equals(node.labels().get("karpenter.sh/initialized"))
        ? node
        : node.toBuilder().annotation(NodePool.STARTUP_TAINTS, keys).build();
  }

  public static PoolSpec decode(Value object) {
    Value spec = object.get("spec").required();
    Value metadata = spec.get("template").required().get("metadata");
    Value node = spec.get("template").get("spec");
    Map<String, Integer> minValues = new TreeMap<>();
    for (Value each : node.get("requirements").list()) {
      if (each.has("minValues")) {
        minValues.merge(key(each), minValues(each), Math::max);
      }
    }
    return new PoolSpec(
        new NodePool(object.name(), spec.get("limits").bounds(), disruption(spec)),
        spec.get("weight").integer(0, 0, 100),
        Node.builder(object.name())
            .labels(metadata.get("labels").labels())
            .annotations(metadata.get("annotations").labels())
            .taints(node.get("taints").list(Taints::taint))
            .build(),
        node.get("requirements").list(PoolSpec::requirement),
        minValues,
        node.get("startupTaints").list(Taints::taint),
        node.get("nodeClassRef").get("group").text(),
        node.get("nodeClassRef").get("name").text(),
        node.has("kubelet") ? Kubelet.decode(node.get("kubelet")) : null,
        idle(object));
  }

  private static String idle(Value pool) {
    if (pool.get("metadata").has("deletionTimestamp")) {
      return "is being deleted";
    }
    if (pool.get("spec").has("replicas")) {
      return "has a fixed number of replicas";
    }
    return pool.get("status").get("conditions").list().stream()
            .filter(condition -> condition.get("type").text().equals("Ready"))
            .anyMatch(condition -> condition.get("status").text().equalsIgnoreCase("False"))
        ? "is not ready"
        : "";
  }

  private static String key(Value requirement) {
    return WellKnown.normalized(requirement.get("key").required().text());
  }

  private static int minValues(Value requirement) {
    int least = requirement.get("minValues").integer(1, 1, 50);
    if (requirement.get("operator").text().equals("In")
        && requirement.get("values").size() < least) {
      throw requirement.get("minValues").error("is more than the number of values");
    }
    return least;
  }

  private static Requirement requirement(Value written) {
    Value values = written.get("values");
    String operator =
        written
            .get("operator")
            .required()
            .oneOf("", "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte");
    String key = key(written);
    return switch (operator) {
      case "In" ->
          values.check(() -> new Requirement(key, Requirement.Operator.IN, values.texts()));
      case "NotIn" ->
          values.size() == 0
              ? Requirement.exists(key)
              : new Requirement(key, Requirement.Operator.NOT_IN, values.texts());
      case "Exists" -> Requirement.exists(key);
      case "DoesNotExist" -> Requirement.doesNotExist(key);
      case "Gt" -> bound(key, Requirement.Operator.GT, values, 0);
      case "Gte" -> bound(key, Requirement.Operator.GT, values, -1);
      case "Lt" -> bound(key, Requirement.Operator.LT, values, 0);
      default -> bound(key, Requirement.Operator.LT, values, 1);
    };
  }

  private static Requirement bound(
      String key, Requirement.Operator operator, Value values, long shift) {
    if (values.list().size() != 1) {
      throw values.error("must hold exactly one whole number");
    }
    long bound = values.list().get(0).integer(0, 0, Integer.MAX_VALUE) + shift;
    return new Requirement(key, operator, List.of(Long.toString(bound)));
  }

  private static NodePool.Disruption disruption(Value spec) {
    Value written = spec.get("disruption");
    Value after = written.get("consolidateAfter");
    String policy =
        written
            .get("consolidationPolicy")
            .oneOf("", "WhenEmpty", "WhenEmptyOrUnderutilized", "WhenUnderutilized", "Balanced");
    return new NodePool.Disruption(
        policy.equals("WhenEmpty")
            ? NodePool.ConsolidationPolicy.WHEN_EMPTY
            : NodePool.ConsolidationPolicy.WHEN_EMPTY_OR_UNDERUTILIZED,
        after.text().equals("Never") || spec.has("replicas") ? null : after.duration(Duration.ZERO),
        written.has("budgets")
            ? written.get("budgets").list(PoolSpec::budget)
            : NodePool.Disruption.DEFAULT.budgets());
  }

  private static NodePool.Budget budget(Value budget) {
    String nodes = budget.get("nodes").text("10%");
    if (!BUDGET.matcher(nodes).matches()) {
      throw budget.get("nodes").error("must be a number of nodes, or a share such as 10%");
    }
    if (budget.has("schedule") != budget.has("duration")) {
      throw budget.error("needs both a schedule and a duration, or neither");
    }
    return new NodePool.Budget(
        Integer.parseInt(nodes.replace("%", "")),
        nodes.endsWith("%"),
        budget.get("reasons").list(each -> each.oneOf("", "Underutilized", "Empty", "Drifted")),
        budget.get("schedule").text(),
        budget.get("duration").duration(Duration.ZERO));
  }
}
