package dev.headroom.predicates.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.predicates.NodeFilter;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PreFilterPlugin;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.Refusal;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.Nominations;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One pod's scheduling cycle after PreFilter: the rules that each node must pass, in order. */
public final class PodCheck {
  /** From {@link #obstacle}: the node takes the pod. */
  public static final int NO_OBSTACLE = -1;

  /** From {@link #obstacle}: the node refuses only because of the pods nominated to it. */
  public static final int NOMINATED_PODS = -2;

  private record Among(Set<String> names) implements Predicate<Node> {
    @Override
    public boolean test(Node node) {
      return names.contains(node.name());
    }
  }

  private final ClusterSnapshot snapshot;
  private final Indexes cluster;
  private final Pod pod;
  private final boolean opaque;
  private final int version;
  private final List<Rule> rules = new ArrayList<>(8);
  private final List<PreFilterPlugin> owners = new ArrayList<>(8);
  private @Nullable Refusal podRefusal;
  private boolean expires;

  PodCheck(
      List<PreFilterPlugin> plugins,
      boolean opaque,
      ClusterSnapshot snapshot,
      Indexes cluster,
      Pod pod) {
    this.snapshot = snapshot;
    this.cluster = cluster;
    this.pod = pod;
    this.opaque = opaque;
    this.expires = opaque;
    runPreFilters(plugins);
    this.version = cluster.version();
  }

  private void runPreFilters(List<PreFilterPlugin> plugins) {
    Set<String> names = null;
    List<PreFilterPlugin> narrowers = null;
    for (int i = 0; i < plugins.size(); i++) {
      PreFilterPlugin plugin = plugins.get(i);
      PreFilterResult result =
          plugin instanceof NativePlugin own
              ? own.preFilter(pod, cluster)
              : plugin.preFilter(pod, snapshot);
      if (result == PreFilterResult.skip()) {
        continue;
      }
      if (result.refusal().isPresent()) {
        refuse(plugin, result.refusal().get());
        return;
      }
      if (result.onlyNodes().isPresent()) {
        if (names == null || narrowers == null) {
          names = new HashSet<>(result.onlyNodes().get());
          narrowers = new ArrayList<>();
        }
        names.retainAll(result.onlyNodes().get());
        narrowers.add(plugin);
        if (names.isEmpty()) {
          refuse(
              plugin,
              narrowers.size() == 1
                  ? "node(s) didn't satisfy plugin " + plugin.name()
                  : unsatisfied(narrowers) + " simultaneously");
          return;
        }
      }
      for (int f = 0; f < result.filters().size(); f++) {
        NodeFilter filter = result.filters().get(f);
        add(
            rules.size(),
            plugin,
            filter instanceof Rule rule ? rule : new ForeignRule(filter, plugin, pod));
      }
    }
    if (names != null && narrowers != null) {
      add(0, narrowers.get(0), new NodeRule(new Among(names), unsatisfied(narrowers)));
    }
  }

  private static String unsatisfied(List<PreFilterPlugin> plugins) {
    return plugins.stream()
        .map(Plugin::name)
        .sorted()
        .collect(Collectors.joining(" ", "node(s) didn't satisfy plugin(s) [", "]"));
  }

  private void refuse(PreFilterPlugin plugin, String reason) {
    podRefusal = new Refusal(plugin.name(), List.of(reason));
    rules.clear();
    owners.clear();
    add(0, plugin, new NodeRule(new Among(Set.of()), reason));
  }

  private void add(int index, PreFilterPlugin owner, Rule rule) {
    rules.add(index, rule);
    owners.add(index, owner);
    expires |= rule.expires();
  }

  public Pod pod() {
    return pod;
  }

  /** Returns the rules, which must not be changed. */
  public List<Rule> rules() {
    return rules;
  }

  public @Nullable Refusal podRefusal() {
    return podRefusal;
  }

  /**
   * Returns whether a plugin takes part that may read anything, and may answer differently for each
   * pod.
   */
  public boolean isOpaque() {
    return opaque;
  }

  /** Returns whether any change to the cluster calls for a new PreFilter. */
  public boolean expires() {
    return expires;
  }

  /**
   * Returns whether, on a delta snapshot, this still serves after copies of the pod or nodes were
   * added.
   */
  public boolean isCurrent() {
    return !expires && version == cluster.version();
  }

  /** Returns whether adding a node can make a placement that this check allowed wrong. */
  public boolean dependsOnOtherNodes() {
    boolean depends = opaque;
    for (int i = 0; i < rules.size(); i++) {
      depends |= rules.get(i).dependsOnOtherNodes();
    }
    return depends;
  }

  public boolean accepts(NodeState node) {
    return obstacle(node) == NO_OBSTACLE;
  }

  /** Returns the index of a rule that refuses a node, or one of the two constants. */
  public int obstacle(NodeState node) {
    int refusing = firstRefusing(node);
    if (refusing == NO_OBSTACLE
        && isHeld(node)
        && withNominatedPods(node, PodCheck::firstRefusing) != NO_OBSTACLE) {
      return NOMINATED_PODS;
    }
    return refusing;
  }

  private int firstRefusing(NodeState node) {
    for (int i = 0; i < rules.size(); i++) {
      if (!rules.get(i).accepts(node)) {
        return i;
      }
    }
    return NO_OBSTACLE;
  }

  /**
   * Returns why a node refuses the pod, or null. As in the scheduler, nominated pods are tried
   * first.
   */
  public @Nullable Refusal refusal(NodeState node) {
    Refusal whileHeld =
        isHeld(node)
            ? withNominatedPods(node, (check, held) -> Optional.ofNullable(check.ownRefusal(held)))
                .orElse(null)
            : null;
    return whileHeld != null ? whileHeld : ownRefusal(node);
  }

  private @Nullable Refusal ownRefusal(NodeState node) {
    int refusing = firstRefusing(node);
    return refusing == NO_OBSTACLE
        ? null
        : new Refusal(owners.get(refusing).name(), rules.get(refusing).reasons(node));
  }

  /** Counts the refusals of the nodes in some slots, a rule at a time. It uses the set up. */
  public ReasonCounts reasons(DeltaState state, BitSet slots) {
    ReasonCounts counts = new ReasonCounts();
    for (Pod nominated : state.nominations().all()) {
      NodeState node = state.node(nominated.status().nominatedNode());
      if (node != null && slots.get(node.slot())) {
        counts.add(refusal(node));
        slots.clear(node.slot());
      }
    }
    for (Rule rule : rules) {
      rule.countRefusals(state, slots, counts);
    }
    return counts;
  }

  /**
   * Counts the refusals that all nodes would give once each slot had taken its number of copies.
   * Returns null if only placing them can tell.
   */
  public @Nullable ReasonCounts reasonsAfter(DeltaState state, int[] copies) {
    if (state.nominations() != Nominations.NONE) {
      return null;
    }
    ReasonCounts counts = new ReasonCounts();
    BitSet slots = state.occupiedSlots();
    for (Rule rule : rules) {
      if (!rule.countRefusalsAfter(state, copies, slots, counts)) {
        return null;
      }
    }
    return counts;
  }

  /** Returns how many copies in a row an accepted node takes; see {@link Rule#room}. */
  public int room(NodeState node) {
    int room = ownRoom(node);
    if (room > 1 && isHeld(node)) {
      return dependsOnOtherNodes() ? 1 : Math.min(room, withNominatedPods(node, PodCheck::ownRoom));
    }
    return room;
  }

  private int ownRoom(NodeState node) {
    int room = expires ? 1 : Rule.UNLIMITED - node.podCount();
    for (int i = 0; i < rules.size() && room > 1; i++) {
      room = Math.min(room, rules.get(i).room(node));
    }
    return room;
  }

  /**
   * Returns the slots that no change of pods can open to this pod, as a new set. O(nodes / 64) once
   * indexed.
   */
  public BitSet ruledOut(DeltaState state) {
    BitSet slots = new BitSet();
    for (Rule rule : rules) {
      if (rule instanceof NodeRule fixed) {
        slots.or(fixed.rejected(state));
      }
    }
    return slots;
  }

  /** Returns whether nominated pods hold room on a node against this pod. */
  public boolean isHeld(NodeState node) {
    return cluster.nominations() != Nominations.NONE
        && !cluster.nominations().ahead(pod, node.name()).isEmpty();
  }

  /**
   * Asks again with the nominated pods in place. Plugins that skipped the pod stay out, as in the
   * scheduler.
   */
  private <T> T withNominatedPods(NodeState node, BiFunction<PodCheck, NodeState, T> question) {
    List<PreFilterPlugin> active = new ArrayList<>(new LinkedHashSet<>(owners));
    try (Fork unused = snapshot.openFork()) {
      List<Pod> ahead = cluster.nominations().ahead(pod, node.name());
      for (Pod nominated : ahead) {
        snapshot.forceAddPod(nominated, node.name());
      }
      Indexes held = Indexes.of(snapshot);
      PodCheck check = new PodCheck(active, opaque, snapshot, held, pod);
      for (int i = 0; i < check.rules.size(); i++) {
        Rule before = rules.get(owners.indexOf(check.owners.get(i)));
        if (before.seesNominatedPods()) {
          check.rules.get(i).noteNominated(node, ahead);
        } else {
          check.rules.set(i, before);
        }
      }
      return question.apply(check, requireNonNull(held.node(node.name())));
    }
  }
}
