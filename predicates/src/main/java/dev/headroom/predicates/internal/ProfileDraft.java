package dev.headroom.predicates.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PreFilterPlugin;
import dev.headroom.predicates.PreScorePlugin;
import dev.headroom.predicates.internal.filters.DefaultFilters;
import dev.headroom.predicates.internal.load.LoadAwareScheduling;
import dev.headroom.predicates.internal.scores.DefaultScores;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which plugins a profile will run where, by name. The built-in ones are made last. */
public final class ProfileDraft {
  private final PluginArgs args = new PluginArgs();
  private final Map<String, Plugin> foreign = new LinkedHashMap<>();
  private final Map<ExtensionPoint, Set<String>> enabled = new HashMap<>();
  private final Map<String, Integer> weights = new HashMap<>(DefaultScores.WEIGHTS);

  public ProfileDraft() {
    for (ExtensionPoint point : ExtensionPoint.values()) {
      enabled.put(point, new LinkedHashSet<>(available(point)));
    }
  }

  public PluginArgs args() {
    return args;
  }

  /** Returns the names of the plugins that could run at a point. */
  public Set<String> available(ExtensionPoint point) {
    return point == ExtensionPoint.SCORE ? scorers().keySet() : filters().keySet();
  }

  private Map<String, PreFilterPlugin> filters() {
    Map<String, PreFilterPlugin> all = new LinkedHashMap<>();
    DefaultFilters.all(args).forEach(plugin -> all.put(plugin.name(), plugin));
    if (args.load != null) {
      all.put(LoadAwareScheduling.NAME, new LoadAwareScheduling(args.load));
    }
    foreign.forEach(
        (name, plugin) ->
            all.compute(name, (key, own) -> plugin instanceof PreFilterPlugin it ? it : null));
    return all;
  }

  private Map<String, Scoring> scorers() {
    Map<String, Scoring> all = DefaultScores.all(args);
    if (args.load != null) {
      all.put(LoadAwareScheduling.NAME, new LoadAwareScheduling(args.load));
    }
    foreign.forEach(
        (name, plugin) ->
            all.compute(
                name,
                (key, own) -> plugin instanceof PreScorePlugin it ? new ForeignScoring(it) : null));
    return all;
  }

  private Set<String> at(ExtensionPoint point) {
    return requireNonNull(enabled.get(point));
  }

  public void add(Plugin plugin) {
    String name = plugin.name();
    if (enabled.values().stream().anyMatch(names -> names.contains(name))) {
      throw new IllegalArgumentException(
          "there is already a plugin named " + name + "; disable it first");
    }
    if (!(plugin instanceof PreFilterPlugin || plugin instanceof PreScorePlugin)) {
      throw new IllegalArgumentException(
          name + " is neither a PreFilterPlugin nor a PreScorePlugin");
    }
    foreign.put(name, plugin);
    enable(name);
  }

  /** Runs a plugin wherever it can run. */
  public void enable(String name) {
    for (ExtensionPoint point : ExtensionPoint.values()) {
      if (available(point).contains(name)) {
        at(point).add(name);
      }
    }
  }

  public void enable(ExtensionPoint point, String name) {
    disable(point, name);
    at(point).add(name);
  }

  public void disable(String name) {
    Set<String> all = new LinkedHashSet<>(available(ExtensionPoint.FILTER));
    all.addAll(available(ExtensionPoint.SCORE));
    require(all, name, "plugin");
    enabled.values().forEach(names -> names.remove(name));
  }

  public void disable(ExtensionPoint point, String name) {
    require(available(point), name, point + " plugin");
    at(point).remove(name);
  }

  public void weigh(String name, int weight) {
    require(available(ExtensionPoint.SCORE), name, "score plugin");
    weights.put(name, weight);
  }

  private static void require(Set<String> names, String name, String kind) {
    if (!names.contains(name)) {
      throw new IllegalArgumentException(
          "there is no " + kind + " named " + name + "; the plugins are " + names);
    }
  }

  public Profile build(Map<String, Profile> others) {
    Map<String, PreFilterPlugin> allFilters = filters();
    List<PreFilterPlugin> filters = new ArrayList<>();
    for (String name : at(ExtensionPoint.FILTER)) {
      filters.add(requireNonNull(allFilters.get(name)));
    }
    for (String name : at(ExtensionPoint.PRE_FILTER)) {
      if (!at(ExtensionPoint.FILTER).contains(name)
          && allFilters.get(name) instanceof NativePlugin own) {
        filters.add(new PreFilterOnly(own));
      }
    }
    Map<String, Scoring> allScorers = scorers();
    List<Scoring.Entry> scorers = new ArrayList<>();
    for (String name : at(ExtensionPoint.SCORE)) {
      // A plugin that both filters and scores shares its work between the two.
      Scoring plugin =
          allFilters.get(name) instanceof Scoring both
              ? both
              : requireNonNull(allScorers.get(name));
      scorers.add(new Scoring.Entry(name, weights.getOrDefault(name, 1), plugin));
    }
    return new Profile(filters, scorers, others);
  }
}
