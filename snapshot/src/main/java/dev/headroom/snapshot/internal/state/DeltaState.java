package dev.headroom.snapshot.internal.state;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Namespace;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.index.Assumptions;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.index.DeclaredTerm;
import dev.headroom.snapshot.internal.index.DeclaredTerms;
import dev.headroom.snapshot.internal.index.DomainCounts;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.index.OnDemandIndexes;
import dev.headroom.snapshot.internal.index.PodQuery;
import dev.headroom.snapshot.internal.index.PodTallies;
import dev.headroom.snapshot.internal.index.Rejections;
import dev.headroom.snapshot.internal.index.Topology;
import dev.headroom.snapshot.internal.index.VolumeUsage;
import dev.headroom.snapshot.internal.nodes.Column;
import dev.headroom.snapshot.internal.nodes.Misuse;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.NodeTable;
import dev.headroom.snapshot.internal.nodes.Nominations;
import dev.headroom.snapshot.internal.nodes.PodLocator;
import dev.headroom.snapshot.internal.nodes.PodRun;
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
  private final OnDemandIndexes onDemand;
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
    this.onDemand = new OnDemandIndexes(nodes);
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
  public NodeState addNode(Node node, @Nullable PodRun pods) {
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
      addRun(node, PodRun.named(pod, Assumptions.forNamed(pod, node, this), node.newest()));
    }
  }

  /**
   * Adds a slice of pods in one step, without registering their names; {@code like} stands for them
   * all.
   */
  public void addSimulated(NodeState node, Pod like, List<Pod> pods, int first, int count) {
    addRun(
        node,
        PodRun.simulated(
            like,
            pods,
            first,
            count,
            Assumptions.forSimulated(like, count, node, this),
            node.newest()));
  }

  private void addRun(NodeState node, PodRun run) {
    if (!nodes.surelyHolds(node.slot(), run)) {
      node.requireRoomInLong(run);
    }
    changeRun(node.with(run), run, 1);
    journal.record(() -> changeRun(node, run, -1));
    if (nominations != Nominations.NONE) {
      setNominations(nominations.without(run.pod().namespace(), run.pod().name()));
    }
  }

  public void removeRun(NodeState node, PodRun run) {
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
    onDemand.nodeChanged(node, sign);
    for (PodRun run = node.newest(); run != null; run = run.older()) {
      account(node, run, sign, sameNames);
    }
  }

  private void changeRun(NodeState after, PodRun run, int sign) {
    nodes.set(after.slot(), after);
    account(after, run, sign, false);
  }

  private void account(NodeState node, PodRun run, int sign, boolean sameNames) {
    int change = sign * run.count();
    if (run.isNamed() && !sameNames) {
      locator.podChanged(run.pod(), node.slot(), sign);
    }
    nodes.podsChanged(node.slot(), run.pod(), change);
    terms.podsChanged(node, run.pod(), change);
    tallies.podsChanged(node, run.pod(), change, objects);
    onDemand.runChanged(node, run, sign);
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

  @Override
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
    return index(new Topology.Of(key, scope));
  }

  /** Returns the slots of the nodes that fail a test, which must have value equality. Read only. */
  public BitSet rejectedBy(Predicate<Node> test) {
    return index(new Rejections.Of(test)).slots();
  }

  /** Likewise, but null if that would take a scan of the nodes. It holds for this version. */
  public @Nullable BitSet knownRejections(Predicate<Node> test) {
    Rejections.Of key = new Rejections.Of(test);
    return onDemand.has(key) ? index(key).slots() : null;
  }

  @Override
  public <T extends ClusterIndex> T index(ClusterIndex.Key<T> key) {
    return onDemand.get(key);
  }

  /** Tells an index of every change from now until the latest open fork is reverted. */
  public void follow(ClusterIndex index) {
    onDemand.add(index);
    journal.record(() -> onDemand.remove(index));
  }

  @Override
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
    if (onDemand.trim()) {
      version++;
    }
    if (journal.depth() == 0 && nodes.trim()) {
      version++;
    }
  }
}
