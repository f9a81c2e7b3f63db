package dev.headroom.predicates.internal.framework;

import static java.util.Objects.requireNonNull;

import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which plugins a profile will run where, by name. The built-in ones are made last. */
public final class ProfileBuilder {
  private final PluginArgs args = new PluginArgs();
  private final Map<String, IncrementalPlugin> added = new LinkedHashMap<>();
  private final Map<ExtensionPoint, Set<String>> enabled = new HashMap<>();
  private final Map<String, Integer> weights = new HashMap<>();

  private boolean hasPreemption = true;

  public ProfileBuilder() {
    for (ExtensionPoint point : ExtensionPoint.values()) {
      enabled.put(point, new LinkedHashSet<>(available(point)));
    }
  }

  public PluginArgs args() {
    return args;
  }

  /** Returns the names of the plugins that could run at a point. */
  public Set<String> available(ExtensionPoint point) {
    Map<String, IncrementalPlugin> able = plugins();
    able.values().removeIf(plugin -> !plugin.runsAt(point));
    return able.keySet();
  }

  private Map<String, IncrementalPlugin> plugins() {
    Map<String, IncrementalPlugin> all = new LinkedHashMap<>();
    PluginRegistry.create(args).forEach(plugin -> all.put(plugin.name(), plugin));
    all.putAll(added);
    return all;
  }

  private Set<String> at(ExtensionPoint point) {
    return requireNonNull(enabled.get(point));
  }

  public void add(Plugin plugin) {
    IncrementalPlugin adapted = PluginAdapter.of(plugin);
    String name = adapted.name();
    if (enabled.values().stream().anyMatch(names -> names.contains(name))) {
      throw new IllegalArgumentException(
          "there is already a plugin named " + name + "; disable it first");
    }
    added.put(name, adapted);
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
    if (name.equals(Profile.PREEMPTION)) {
      hasPreemption = false;
      return;
    }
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
    Map<String, IncrementalPlugin> all = plugins();
    List<Profile.Step> filters = new ArrayList<>();
    for (String name : at(ExtensionPoint.FILTER)) {
      filters.add(new Profile.Step(requireNonNull(all.get(name)), 1));
    }
    for (String name : at(ExtensionPoint.PRE_FILTER)) {
      if (!at(ExtensionPoint.FILTER).contains(name) && !added.containsKey(name)) {
        filters.add(new Profile.Step(requireNonNull(all.get(name)), 0));
      }
    }
    List<Profile.Step> scorers = new ArrayList<>();
    for (String name : at(ExtensionPoint.SCORE)) {
      IncrementalPlugin plugin = requireNonNull(all.get(name));
      scorers.add(new Profile.Step(plugin, weights.getOrDefault(name, plugin.weight())));
    }
    return new Profile(filters, scorers, others, hasPreemption, false);
  }
}
