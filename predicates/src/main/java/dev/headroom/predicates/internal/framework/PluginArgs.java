package dev.headroom.predicates.internal.framework;

import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Resources;
import dev.headroom.core.Weighted;
import dev.headroom.predicates.ScoringStrategy;
import dev.headroom.predicates.internal.plugins.loadaware.LoadSettings;
import dev.headroom.predicates.internal.plugins.spread.DefaultConstraints;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of the built-in plugins, while a profile is drafted. Plugins copy what they use.
 */
public final class PluginArgs {
  public Set<String> ignoredResources = Set.of();
  public Set<String> ignoredResourceGroups = Set.of();
  public ScoringStrategy scoringStrategy = ScoringStrategy.of(ScoringStrategy.Type.LEAST_ALLOCATED);
  public List<String> balancedResources = List.of(Resources.CPU, Resources.MEMORY);
  public Map<Integer, Integer> storageShape = Map.of(0, 10, 100, 0);
  public @Nullable NodeSelector addedAffinity;
  public List<Weighted<NodeSelectorTerm>> addedPreferences = List.of();
  public DefaultConstraints defaultConstraints = DefaultConstraints.SYSTEM;
  public int hardPodAffinityWeight = 1;
  public boolean ignorePreferredTermsOfExistingPods;
  public @Nullable LoadSettings load;
}
