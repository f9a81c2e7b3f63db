package dev.headroom.snapshot.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Namespace;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The fast snapshot's state.
 *
 * <p>Every change, and every undoing of one, passes through {@link #replace} or {@link #changeRun},
 * which tell the indexes. The indexes therefore know nothing of forks. Those that are built on
 * demand belong to one branch alone, because filling them is a write.
 */
public final class DeltaState implements Indexes {
  private static final int MIN_HOLES_TO_COMPACT = 64;

  private final Journal journal = new Journal();
  private final NodeTable nodes;
  private final PodLocator locator;
  private final DeclaredTerms terms;
  private final PodTallies tallies;
  private final NodeIndexes nodeIndexes;
  private @Nullable VolumeUsage volumes;
  private Nominations nominations = Nominations.NONE;
  private ClusterObjects objects = ClusterObjects.NONE;
  private int version;

  public DeltaState() {
    this(new NodeTable(), new PodLocator(), new DeclaredTerms());
  }

  private DeltaState(NodeTable nodes, PodLocator locator, DeclaredTerms terms) {
    this.nodes = nodes;
    this.locator = locator;
    this.terms = terms;
    this.tallies = new PodTallies(nodes);
    this.nodeIndexes = new NodeIndexes(nodes);
  }

  public static DeltaState copyOf(Indexes source) {
    DeltaState copy = new DeltaState();
    copy.nominations = source.nominations();
    copy.objects = source.objects();
    for (NodeState node : source.nodes()) {
      copy.addNode(node.node(), node.newest());
    }
    return copy;
  }

  public DeltaState branch() {
    DeltaState branch = new DeltaState(nodes.branch(), locator.branch(), terms.branch());
    branch.nominations = nominations;
    branch.objects = objects;
    return branch;
  }

  public Journal journal() {
    return journal;
  }

  /** Adds a node in the next slot, with a chain of pods that other nodes may share. */
  public NodeState addNode(Node node, @Nullable Run pods) {
    if (nodes.named(node.name()) != null) {
      throw Misuse.duplicateNode(node.name());
    }
    int slot = nodes.appendSlot();
    NodeState added = new NodeState(slot, node, pods);
    replace(slot, added);
    journal.record(
        () -> {
          replace(slot, null);
          nodes.dropLastSlot();
        });
    return added;
  }

  public void updateNode(NodeState present, Node replacement) {
    replace(present.slot(), present.withNode(replacement));
    journal.record(() -> replace(present.slot(), present));
  }

  public void removeNode(NodeState present) {
    replace(present.slot(), null);
    journal.record(() -> replace(present.slot(), present));
  }

  /** Adds a pod that can be found by name, unless it has finished. */
  public void addPod(NodeState node, Pod pod) {
    int holder = locator.slotOf(pod);
    if (holder != NodeState.NO_SLOT) {
      throw Misuse.duplicatePod(pod, requireNonNull(nodes.at(holder)).name());
    }
    if (!pod.status().isFinished()) {
      addRun(node, Run.named(pod, VolumeMatcher.assume(pod, node.node(), this), node.newest()));
    }
  }

  /**
   * Adds a slice of pods in one step, without registering their names; {@code like} stands for them
   * all.
   */
  public void addSimulated(NodeState node, Pod like, List<Pod> pods, int first, int count) {
    addRun(
        node,
        Run.simulated(
            like,
            pods,
            first,
            count,
            VolumeMatcher.assume(like, node.node(), this),
            node.newest()));
  }

  private void addRun(NodeState node, Run run) {
    if (!nodes.surelyHolds(node.slot(), run)) {
      node.requireRoomInLong(run);
    }
    changeRun(node.with(run), run, 1);
    journal.record(() -> changeRun(node, run, -1));
    if (nominations != Nominations.NONE) {
      setNominations(nominations.without(run.pod().namespace(), run.pod().name()));
    }
  }

  public void removeRun(NodeState node, Run run) {
    changeRun(node.without(run), run, -1);
    journal.record(() -> changeRun(node, run, 1));
  }

  public void setNominations(Nominations replacement) {
    Nominations before = nominations;
    if (replacement != before) {
      nominations = replacement;
      journal.record(() -> nominations = before);
    }
  }

  public void setObjects(ClusterObjects replacement) {
    ClusterObjects before = objects;
    swapObjects(replacement);
    journal.record(() -> swapObjects(before));
  }

  private void swapObjects(ClusterObjects replacement) {
    if (!replacement.list(Namespace.class).equals(objects.list(Namespace.class))) {
      tallies.clear();
    }
    objects = replacement;
    version++;
  }

  private void replace(int slot, @Nullable NodeState after) {
    NodeState before = nodes.at(slot);
    boolean sameNames = before != null && after != null;
    if (before != null) {
      account(before, -1, sameNames);
    }
    nodes.set(slot, after);
    if (after != null) {
      account(after, 1, sameNames);
    }
  }

  private void account(NodeState node, int sign, boolean sameNames) {
    if (!sameNames) {
      nodes.membershipChanged(node, sign);
    }
    nodes.addFree(node.slot(), node.node().allocatable(), sign);
    nodeIndexes.nodeChanged(node, sign);
    for (Run run = node.newest(); run != null; run = run.older()) {
      account(node, run, sign, sameNames);
    }
  }

  private void changeRun(NodeState after, Run run, int sign) {
    nodes.set(after.slot(), after);
    account(after, run, sign, false);
  }

  private void account(NodeState node, Run run, int sign, boolean sameNames) {
    int change = sign * run.count();
    if (run.isNamed() && !sameNames) {
      locator.podChanged(run.pod(), node.slot(), sign);
    }
    nodes.podsChanged(node.slot(), run.pod(), change);
    terms.podsChanged(node, run.pod(), change);
    tallies.podsChanged(node, run.pod(), change, objects);
    if (volumes != null) {
      volumes.runChanged(run, sign);
    }
  }

  /** Returns a bound above every slot in use. */
  public int slotLimit() {
    return nodes.slotLimit();
  }

  public @Nullable NodeState at(int slot) {
    return nodes.at(slot);
  }

  /** Returns the name of the node in a slot that is in use. */
  public String nameAt(int slot) {
    return nodes.nameAt(slot);
  }

  /** Returns the slots that hold a node, as a new set. */
  public BitSet occupiedSlots() {
    return nodes.occupied();
  }

  public int nodeCount() {
    return nodes.count();
  }

  public boolean isSparse() {
    return slotLimit() - nodeCount() > Math.max(MIN_HOLES_TO_COMPACT, nodeCount());
  }

  public @Nullable NodeState nodeOf(String namespace, String name) {
    int slot = locator.slotOf(Pod.builder(name).namespace(namespace).build());
    return slot == NodeState.NO_SLOT ? null : nodes.at(slot);
  }

  public Topology topology(String key, NodeScope scope) {
    return nodeIndexes.topology(key, scope);
  }

  /** Returns the slots of the nodes that fail a test, which must have value equality. Read only. */
  public BitSet rejectedBy(Predicate<Node> test) {
    return nodeIndexes.rejectedBy(test);
  }

  public Set<DeclaredTerm> declaredTerms() {
    return terms.all();
  }

  @Override
  public List<NodeState> nodes() {
    return nodes.list();
  }

  @Override
  public Optional<NodeState> firstNode(Predicate<NodeState> test) {
    for (int slot = 0; slot < slotLimit(); slot++) {
      NodeState node = nodes.at(slot);
      if (node != null && test.test(node)) {
        return Optional.of(node);
      }
    }
    return Optional.empty();
  }

  @Override
  public @Nullable NodeState node(String name) {
    return nodes.named(name);
  }

  @Override
  public Nominations nominations() {
    return nominations;
  }

  @Override
  public ClusterObjects objects() {
    return objects;
  }

  @Override
  public Column free(String resource) {
    return nodes.column(resource);
  }

  @Override
  public DomainCounts pods(PodQuery query, String topologyKey, NodeScope scope) {
    return tallies.get(query, topologyKey, scope, objects);
  }

  @Override
  public DomainCounts domains(String topologyKey, NodeScope scope) {
    return topology(topologyKey, scope).nodeCounts();
  }

  @Override
  public List<DeclaredTerm.Spread> termsSelecting(Pod pod) {
    return terms.selecting(pod, objects);
  }

  @Override
  public VolumeUsage volumes() {
    if (volumes == null) {
      volumes = VolumeUsage.of(nodes.list());
    }
    return volumes;
  }

  @Override
  public int version() {
    return version + terms.version();
  }

  @Override
  public void trim() {
    if (tallies.isOverfull()) {
      tallies.clear();
      version++;
    }
    if (nodeIndexes.trim()) {
      version++;
    }
    if (journal.depth() == 0 && nodes.trim()) {
      version++;
    }
  }
}
