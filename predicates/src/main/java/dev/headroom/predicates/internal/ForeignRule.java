package dev.headroom.predicates.internal;

import dev.headroom.core.Pod;
import dev.headroom.predicates.CountingPlugin;
import dev.headroom.predicates.NodeFilter;
import dev.headroom.predicates.PreFilterPlugin;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.snapshot.internal.NodeState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An embedder's filter, as a rule. Without a counting plugin behind it, it promises nothing. */
public final class ForeignRule extends Rule {
  private final NodeFilter filter;
  private final @Nullable CountingPlugin counter;
  private final Pod pod;
  private @Nullable NodeState lastNode;
  private Verdict lastVerdict = Verdict.FITS;

  ForeignRule(NodeFilter filter, PreFilterPlugin plugin, Pod pod) {
    this.filter = filter;
    this.counter = plugin instanceof CountingPlugin counting ? counting : null;
    this.pod = pod;
  }

  @Override
  public Verdict filter(NodeInfo node) {
    if (node != lastNode) {
      lastVerdict = filter.filter(node);
      lastNode = (NodeState) node;
    }
    return lastVerdict;
  }

  @Override
  public boolean accepts(NodeState node) {
    return filter(node).fits();
  }

  @Override
  public List<String> reasons(NodeState node) {
    return filter(node).reasons();
  }

  @Override
  public int room(NodeState node) {
    return counter == null ? 1 : Math.max(1, counter.copiesThatFit(pod, node));
  }
}
