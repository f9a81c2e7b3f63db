package dev.headroom.predicates;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a plugin decides about a pod before any node is looked at. Immutable. */
public final class PreFilterResult {
  private static final PreFilterResult SKIP = new PreFilterResult(List.of(), null, null);

  private final List<NodeFilter> filters;
  private final @Nullable Set<String> onlyNodes;
  private final @Nullable String refusal;

  private PreFilterResult(
      List<NodeFilter> filters, @Nullable Set<String> onlyNodes, @Nullable String refusal) {
    this.filters = filters;
    this.onlyNodes = onlyNodes;
    this.refusal = refusal;
  }

  /** The plugin has nothing to say about this pod. */
  public static PreFilterResult skip() {
    return SKIP;
  }

  /** No node can take this pod. */
  public static PreFilterResult refuse(String reason) {
    return new PreFilterResult(List.of(), null, reason);
  }

  /** Each node must pass a filter. */
  public static PreFilterResult filterWith(NodeFilter filter) {
    return new PreFilterResult(List.of(filter), null, null);
  }

  /** Each node must pass several filters; the first that refuses gives the reasons. */
  public static PreFilterResult filterWith(List<? extends NodeFilter> filters) {
    return filters.isEmpty() ? SKIP : new PreFilterResult(List.copyOf(filters), null, null);
  }

  /** Returns this result, with all nodes but the named ones ruled out. */
  public PreFilterResult onlyOn(Collection<String> nodeNames) {
    return new PreFilterResult(filters, Set.copyOf(nodeNames), refusal);
  }

  /** Returns the filters that each node must pass. */
  public List<NodeFilter> filters() {
    return filters;
  }

  /** Returns the only nodes that may be considered, if the plugin narrowed them. */
  public Optional<Set<String>> onlyNodes() {
    return Optional.ofNullable(onlyNodes);
  }

  /** Returns why no node can take the pod, if the plugin refused it. */
  public Optional<String> refusal() {
    return Optional.ofNullable(refusal);
  }
}
