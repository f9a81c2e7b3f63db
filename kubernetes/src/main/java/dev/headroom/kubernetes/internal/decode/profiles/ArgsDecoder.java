package dev.headroom.kubernetes.internal.decode.profiles;

import dev.headroom.core.PodSpec;
import dev.headroom.kubernetes.internal.decode.pods.Affinities;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.ScoringStrategy;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decodes the arguments in a profile's {@code pluginConfig}. */
final class ArgsDecoder {
  private ArgsDecoder() {}

  static void decode(
      String plugin, Value args, InstantSource clock, PredicateChecker.Builder into) {
    switch (plugin) {
      case "NodeResourcesFit" -> fit(args, into);
      case "NodeResourcesBalancedAllocation" -> balance(args, into);
      case "NodeAffinity" -> nodeAffinity(args, into);
      case "VolumeBinding" -> volumes(args, into);
      case "PodTopologySpread" -> spread(args, into);
      case "InterPodAffinity" -> podAffinity(args, into);
      case "LoadAwareScheduling" -> into.loadAware(LoadArgsDecoder.decode(args, clock));
      default -> {}
    }
  }

  /** What the fields are depends on the plugin, so they are checked here and not while parsing. */
  static void expectOnly(Value mapping, String... names) {
    List<String> known = List.of(names);
    for (Value field : mapping.fields()) {
      String key = field.key();
      if (!known.contains(key) && !key.equals("apiVersion") && !key.equals("kind")) {
        field.unsimulated(
            "unknown field, ignored; the fields here are " + String.join(", ", known));
      }
    }
  }

  private static void fit(Value args, PredicateChecker.Builder into) {
    expectOnly(args, "ignoredResources", "ignoredResourceGroups", "scoringStrategy");
    into.ignoredResources(args.get("ignoredResources").texts());
    Value groups = args.get("ignoredResourceGroups");
    groups.check(() -> into.ignoredResourceGroups(groups.texts()));
    Value strategy = args.get("scoringStrategy");
    if (strategy.isPresent()) {
      into.scoringStrategy(strategy(strategy));
    }
  }

  private static ScoringStrategy strategy(Value strategy) {
    expectOnly(strategy, "type", "resources", "requestedToCapacityRatio");
    ScoringStrategy.Type type =
        switch (strategy
            .get("type")
            .required()
            .oneOf("", "LeastAllocated", "MostAllocated", "RequestedToCapacityRatio")) {
          case "LeastAllocated" -> ScoringStrategy.Type.LEAST_ALLOCATED;
          case "MostAllocated" -> ScoringStrategy.Type.MOST_ALLOCATED;
          default -> ScoringStrategy.Type.REQUESTED_TO_CAPACITY_RATIO;
        };
    Map<String, Integer> weights = new HashMap<>();
    for (Value resource : strategy.get("resources").list()) {
      weights.merge(
          resourceName(resource),
          Math.max(1, resource.get("weight").integer(1, 0, 100)),
          Integer::sum);
    }
    Map<Integer, Integer> shape = shape(strategy.get("requestedToCapacityRatio").get("shape"));
    return strategy.check(() -> new ScoringStrategy(type, weights, shape));
  }

  private static Map<Integer, Integer> shape(Value points) {
    Map<Integer, Integer> shape = new HashMap<>();
    int previous = -1;
    for (Value point : points.list()) {
      expectOnly(point, "utilization", "score");
      int use = point.get("utilization").integer(0, 0, 100);
      if (use <= previous) {
        throw point.get("utilization").error("must be above the one before it");
      }
      previous = use;
      shape.put(use, point.get("score").integer(0, 0, 10));
    }
    return shape;
  }

  private static void volumes(Value args, PredicateChecker.Builder into) {
    expectOnly(args, "bindTimeoutSeconds", "shape");
    Map<Integer, Integer> shape = shape(args.get("shape"));
    if (!shape.isEmpty()) {
      into.storageShape(shape);
    }
  }

  private static String resourceName(Value resource) {
    expectOnly(resource, "name", "weight");
    return resource.get("name").required().sharedText();
  }

  private static void balance(Value args, PredicateChecker.Builder into) {
    expectOnly(args, "resources");
    Value resources = args.get("resources");
    resources.list().forEach(resource -> resource.get("weight").integer(1, 0, 1));
    if (!resources.list().isEmpty()) {
      resources.check(() -> into.balancedResources(resources.list(ArgsDecoder::resourceName)));
    }
  }

  private static void nodeAffinity(Value args, PredicateChecker.Builder into) {
    expectOnly(args, "addedAffinity");
    expectOnly(args.get("addedAffinity"), Affinities.REQUIRED, Affinities.PREFERRED);
    PodSpec.Builder holder = PodSpec.builder();
    Affinities.nodeRules(args.get("addedAffinity"), holder);
    PodSpec added = holder.build();
    into.addedAffinity(added.nodeAffinity(), added.preferredNodes());
  }

  private static void spread(Value args, PredicateChecker.Builder into) {
    expectOnly(args, "defaultingType", "defaultConstraints");
    Value constraints = args.get("defaultConstraints");
    if (args.get("defaultingType").oneOf("System", "System", "List").equals("System")) {
      if (constraints.size() > 0) {
        throw constraints.error("needs defaultingType: List");
      }
      return;
    }
    Set<List<String>> seen = new HashSet<>();
    for (Value each : constraints.list()) {
      if (each.has("labelSelector")) {
        throw each.get("labelSelector").error("must be left out; it is deduced for each pod");
      }
      String action = each.get("whenUnsatisfiable").required().text();
      if (!seen.add(List.of(each.get("topologyKey").text(), action))) {
        throw each.error("repeats an earlier topologyKey and whenUnsatisfiable");
      }
    }
    into.defaultConstraints(constraints.list(Affinities::spread));
  }

  private static void podAffinity(Value args, PredicateChecker.Builder into) {
    expectOnly(args, "hardPodAffinityWeight", "ignorePreferredTermsOfExistingPods");
    into.hardPodAffinityWeight(args.get("hardPodAffinityWeight").integer(1, 0, 100))
        .ignorePreferredTermsOfExistingPods(args.get("ignorePreferredTermsOfExistingPods").bool());
  }
}
