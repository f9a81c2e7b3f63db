package dev.headroom.predicates;

import dev.headroom.core.Node;
import dev.headroom.predicates.internal.contract.RuleConstraint;
import dev.headroom.snapshot.NodeInfo;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * What a node must meet for one pod, by a {@link RulePlugin}. The factory says what the rule reads,
 * and the less that is, the less the engine asks again. The reason is that of every refusal.
 *
 * <p>A rule's <i>room</i> is exactly how many more copies of the pod it allows: 0 refuses, and each
 * copy lowers it by one unless it is {@link #UNLIMITED}. One thread only; not for others to
 * implement.
 */
public interface Rule extends NodeFilter {
  /** The room of a place that takes any number of copies. */
  int UNLIMITED = Integer.MAX_VALUE;

  /** Returns a rule that reads a node without its pods. Preemption never cures its refusals. */
  static Rule ofNode(Predicate<Node> test, String reason) {
    return RuleConstraint.ofNode(test, reason);
  }

  /** Returns a rule that reads a node and its own pods. */
  static Rule ofPods(ToIntFunction<NodeInfo> room, String reason) {
    return RuleConstraint.ofPods(room, reason);
  }

  /**
   * Returns a rule that reads the pods of one domain, whose nodes share its room. Adding pods or
   * nodes must never raise a domain's room.
   *
   * @param topologyKey the node label whose values are the domains; nodes without it pass
   * @param room is given the label's value
   */
  static Rule ofDomain(String topologyKey, ToIntFunction<String> room, String reason) {
    return RuleConstraint.ofDomain(topologyKey, room, reason);
  }

  /**
   * Returns a rule that reads a node and any indexes, and whose refusals any change may lift, as
   * with spread or affinity. Copies are placed one at a time.
   */
  static Rule ofCluster(Predicate<NodeInfo> test, String reason) {
    return RuleConstraint.ofCluster(test, reason);
  }

  /**
   * Returns this rule, but with refusals for which no pod is preempted: kube-scheduler's {@code
   * UnschedulableAndUnresolvable}. Otherwise the rule is asked again without the victims.
   */
  Rule unresolvable();
}
