package dev.headroom.kubernetes.internal.decode.profiles;

import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.PredicateChecker;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out which of a profile's plugins run at each extension point, as kube-scheduler does. */
final class PluginSets {
  static final List<String> POINTS =
      List.of(
          ("multiPoint preEnqueue queueSort preFilter filter postFilter preScore score reserve"
                  + " permit preBind bind postBind placementGenerate placementScore")
              .split(" ", -1));

  private static final String PREEMPTION = "DefaultPreemption";

  /** The points at which a plugin can keep a pod from a node; the first stands for all. */
  private static final List<String> REFUSING =
      List.of("multiPoint", "preEnqueue", "preFilter", "filter", "reserve", "permit", "preBind");

  /**
   * Kubernetes' plugins that are not among the checker's: their work, if any, is done elsewhere.
   */
  private static final Set<String> PASSIVE =
      Set.of(
          "SchedulingGates",
          "PrioritySort",
          PREEMPTION,
          "DefaultBinder",
          "GangScheduling",
          "TopologyPlacementGenerator",
          "PodGroupPodsCount");

  private static final Set<String> NEED_PRE_FILTER =
      Set.of(
          "NodePorts",
          "NodeResourcesFit",
          "VolumeRestrictions",
          "VolumeBinding",
          "PodTopologySpread",
          "InterPodAffinity");
  private static final Set<String> NEED_PRE_SCORE =
      Set.of("TaintToleration", "PodTopologySpread", "InterPodAffinity");

  private final Value plugins;
  private final PredicateChecker.Builder builder;
  private final Set<String> defaults;
  private final Set<String> multiPoint = new LinkedHashSet<>();

  /** Takes the plugins that the builder has now as the defaults. */
  PluginSets(Value plugins, PredicateChecker.Builder builder) {
    this.plugins = plugins;
    this.builder = builder;
    this.defaults = available();
    Set<String> disabled = listed("multiPoint", "disabled").keySet();
    if (!disabled.contains("*")) {
      multiPoint.addAll(defaults);
      multiPoint.removeAll(disabled);
    }
    multiPoint.addAll(listed("multiPoint", "enabled").keySet());
  }

  private Set<String> available() {
    Set<String> names = new LinkedHashSet<>(builder.pluginsAt(ExtensionPoint.FILTER));
    names.addAll(builder.pluginsAt(ExtensionPoint.SCORE));
    return names;
  }

  private Map<String, Value> listed(String point, String list) {
    Map<String, Value> byName = new LinkedHashMap<>();
    for (Value entry : plugins.get(point).get(list).list()) {
      String name = entry.get("name").required().text();
      if (byName.put(name, entry) != null && list.equals("enabled")) {
        throw entry.error(name + " is enabled twice");
      }
    }
    return byName;
  }

  /** Those named at the point and in multiPoint come first, then multiPoint's, then the others. */
  private Set<String> at(String point) {
    Set<String> named = listed(point, "enabled").keySet();
    Set<String> disabled = listed(point, "disabled").keySet();
    Set<String> inherited = new LinkedHashSet<>(disabled.contains("*") ? Set.of() : multiPoint);
    inherited.removeAll(disabled);
    Set<String> ordered = new LinkedHashSet<>(named);
    ordered.retainAll(inherited);
    ordered.addAll(inherited);
    ordered.addAll(named);
    return ordered;
  }

  /** Returns the names that the builder has now, or that need no plugin. */
  Set<String> known() {
    Set<String> known = available();
    known.addAll(PASSIVE);
    return known;
  }

  /** Returns the first entry that enables a plugin, or null. */
  @Nullable Value enabling(String name) {
    return enabling(name, POINTS);
  }

  private @Nullable Value enabling(String name, List<String> points) {
    return points.stream()
        .map(point -> listed(point, "enabled").get(name))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** An added plugin refuses pods only as a filter, so its other steps would go unnoticed. */
  void warnOfUnfiltered(Set<String> builtIn) {
    for (String name : available()) {
      Value entry = enabling(name, REFUSING.subList(1, REFUSING.size()));
      boolean filters =
          builder.pluginsAt(ExtensionPoint.FILTER).contains(name) && at("filter").contains(name);
      if (entry != null && !filters && !builtIn.contains(name)) {
        entry.unsimulated(name + " is not simulated here, as it does not run at filter");
      }
    }
  }

  /** Points out arguments that will have no effect. */
  void warnIfIdle(Value name, boolean hasFactory) {
    String text = name.text();
    if (enabling(text) == null && !defaults.contains(text) && !PASSIVE.contains(text)) {
      name.warn(
          text
              + (hasFactory || available().contains(text)
                  ? " is not enabled"
                  : " is an unknown plugin")
              + ", so its arguments are ignored");
    }
  }

  /** Switches the builder's plugins on and off, and sets their weights. */
  void apply() {
    warnOfUnknown();
    apply("preFilter", ExtensionPoint.PRE_FILTER);
    apply("filter", ExtensionPoint.FILTER);
    apply("score", ExtensionPoint.SCORE);
    if (!preempts()) {
      builder.disable(PREEMPTION);
    }
    warnOfMissingStep("filter", "preFilter", NEED_PRE_FILTER);
    warnOfMissingStep("score", "preScore", NEED_PRE_SCORE);
    // Naming a plugin replaces its default weight, even if no weight is given.
    for (String point : List.of("multiPoint", "score")) {
      listed(point, "enabled")
          .forEach(
              (name, entry) -> {
                int weight = entry.get("weight").integer(0, 0, Integer.MAX_VALUE);
                if (builder.pluginsAt(ExtensionPoint.SCORE).contains(name)) {
                  builder.weight(name, Math.max(1, weight));
                }
              });
    }
  }

  private boolean preempts() {
    boolean on = true;
    for (String point : List.of("multiPoint", "postFilter")) {
      Set<String> disabled = listed(point, "disabled").keySet();
      on &= !disabled.contains("*") && !disabled.contains(PREEMPTION);
      on |= listed(point, "enabled").containsKey(PREEMPTION);
    }
    return on;
  }

  private void apply(String field, ExtensionPoint point) {
    List<String> able = builder.pluginsAt(point);
    able.forEach(name -> builder.disable(point, name));
    at(field).stream().filter(able::contains).forEach(name -> builder.enable(point, name));
    Set<String> known = available();
    listed(field, "enabled")
        .forEach(
            (name, entry) -> {
              if (known.contains(name) && !able.contains(name)) {
                throw entry.error(name + " is not a " + field + " plugin");
              }
            });
  }

  private void warnOfUnknown() {
    Set<String> known = known();
    Set<String> told = new HashSet<>();
    for (String point : POINTS) {
      listed(point, "enabled")
          .forEach(
              (name, entry) -> {
                if (!known.contains(name) && told.add(name)) {
                  String message = "unknown plugin " + name + " is not simulated";
                  if (enabling(name, REFUSING) != null) {
                    entry.unsimulated(message);
                  } else {
                    entry.warn(message);
                  }
                }
              });
    }
    for (String point : POINTS) {
      listed(point, "disabled")
          .forEach(
              (name, entry) -> {
                if (!known.contains(name) && !name.equals("*") && told.add(name)) {
                  entry.warn("unknown plugin " + name + ", so nothing is disabled");
                }
              });
    }
  }

  private void warnOfMissingStep(String point, String earlier, Set<String> needy) {
    Set<String> prepared = at(earlier);
    for (String name : at(point)) {
      if (needy.contains(name) && !prepared.contains(name)) {
        plugins
            .get(earlier)
            .unsimulated(
                (name + " is on at " + point + " but off here, which makes kube-scheduler fail")
                    + " pods; it is simulated as on at both");
      }
    }
  }
}
