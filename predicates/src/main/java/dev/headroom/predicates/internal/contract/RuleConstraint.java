package dev.headroom.predicates.internal.contract;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Node;
import dev.headroom.predicates.Rule;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.index.Topology;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The constraint that a public {@link Rule} is. It derives the shortcuts from the rule's room. */
public final class RuleConstraint extends Constraint implements Rule, BulkCounting {
  /** A label whose values have room. */
  private record Domains(String key, ToIntFunction<String> room) {}

  private final ToIntFunction<NodeInfo> room;
  private final @Nullable Domains domains;
  private final boolean resolvable;
  private final IntUnaryOperator vetted;
  private int epoch;

  private RuleConstraint(
      Reads reads,
      String reason,
      ToIntFunction<NodeInfo> room,
      @Nullable Domains domains,
      boolean resolvable,
      IntUnaryOperator vetted) {
    super(reads, reason);
    this.room = room;
    this.domains = domains;
    this.resolvable = resolvable;
    this.vetted = vetted;
  }

  private static Rule of(
      Reads reads, String reason, ToIntFunction<NodeInfo> room, @Nullable Domains domains) {
    return new RuleConstraint(
        reads, reason, room, domains, reads != Reads.NODE, IntUnaryOperator.identity());
  }

  public static Rule ofNode(Predicate<Node> test, String reason) {
    return of(Reads.NODE, reason, node -> test.test(node.node()) ? Rule.UNLIMITED : 0, null);
  }

  public static Rule ofPods(ToIntFunction<NodeInfo> room, String reason) {
    return of(Reads.PODS, reason, room, null);
  }

  public static Rule ofDomain(String key, ToIntFunction<String> room, String reason) {
    return of(
        Reads.DOMAIN,
        reason,
        node -> {
          String domain = node.node().labels().get(key);
          return domain == null ? Rule.UNLIMITED : room.applyAsInt(domain);
        },
        new Domains(key, room));
  }

  public static Rule ofCluster(Predicate<NodeInfo> test, String reason) {
    return of(Reads.DOMAIN, reason, node -> test.test(node) ? 1 : 0, null);
  }

  @Override
  public Rule unresolvable() {
    return new RuleConstraint(reads(), reasons.get(0), room, domains, false, vetted);
  }

  /** Returns a copy for one check, whose every answer passes through a function that may throw. */
  public RuleConstraint vettedBy(IntUnaryOperator vetting) {
    return new RuleConstraint(reads(), reasons.get(0), room, domains, resolvable, vetting);
  }

  private int roomOn(NodeInfo node) {
    return vetted.applyAsInt(room.applyAsInt(node));
  }

  @Override
  public Verdict filter(NodeInfo node) {
    return roomOn(node) > 0 ? Verdict.FITS : Verdict.refuse(reasons.get(0));
  }

  @Override
  public boolean accepts(NodeState node) {
    return roomOn(node) > 0;
  }

  @Override
  public int room(NodeState node) {
    return roomOn(node);
  }

  @Override
  public boolean resolvable(NodeState node) {
    return resolvable;
  }

  @Override
  public boolean isForeign() {
    return true;
  }

  @Override
  public @Nullable String foreignTopologyKey() {
    return domains == null ? null : domains.key;
  }

  private boolean readsCluster() {
    return reads() == Reads.DOMAIN && domains == null;
  }

  /** A rule of the cluster does not say what lifts a refusal, so each look finds a new epoch. */
  @Override
  public int epoch() {
    return readsCluster() ? epoch++ : 0;
  }

  @Override
  public BulkCounting bulk() {
    return readsCluster() ? POD_BY_POD : this;
  }

  private Topology topology(DeltaState cluster) {
    return cluster.topology(requireNonNull(domains).key, NodeScope.ALL);
  }

  /** Asks once for each domain, and gives the rooms by the domains' numbers. */
  private int[] rooms(Topology topology) {
    int[] rooms = new int[topology.numberLimit()];
    rooms[Topology.NONE] = Rule.UNLIMITED;
    for (String value : topology.nodeCounts().domains()) {
      rooms[topology.numberOf(value)] =
          vetted.applyAsInt(requireNonNull(domains).room.applyAsInt(value));
    }
    return rooms;
  }

  @Override
  public boolean limit(DeltaState cluster, int[] copies) {
    if (domains == null) {
      for (int slot = 0; slot < copies.length; slot++) {
        NodeState node = copies[slot] > 0 ? cluster.at(slot) : null;
        copies[slot] = node == null ? 0 : Math.min(copies[slot], roomOn(node));
      }
      return true;
    }
    Topology topology = topology(cluster);
    int[] rooms = rooms(topology);
    if (limitsNone(rooms)) {
      return true;
    }
    for (int slot = 0; slot < copies.length; slot++) {
      copies[slot] = Math.min(copies[slot], rooms[topology.domainOf(slot)]);
    }
    return true;
  }

  @Override
  public boolean couplesNodes(DeltaState cluster) {
    if (domains == null) {
      return false;
    }
    Topology topology = topology(cluster);
    return !topology.isOnePerNode() && rations(rooms(topology));
  }

  private static boolean limitsNone(int[] rooms) {
    for (int room : rooms) {
      if (room != Rule.UNLIMITED) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether some domain is neither closed nor without limit. */
  private static boolean rations(int[] rooms) {
    for (int room : rooms) {
      if (room != 0 && room != Rule.UNLIMITED) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean share(DeltaState cluster, int[] copies) {
    Topology topology = topology(cluster);
    int[] left = rooms(topology);
    for (int slot = 0; slot < copies.length; slot++) {
      int domain = topology.domainOf(slot);
      copies[slot] = Math.min(copies[slot], left[domain]);
      left[domain] = after(left[domain], copies[slot]);
    }
    return true;
  }

  private static int after(int room, int copies) {
    return room == Rule.UNLIMITED ? room : room - copies;
  }

  @Override
  public boolean refusalsAfter(DeltaState cluster, int[] copies, BitSet slots, Refusals into) {
    BitSet refused = new BitSet(copies.length);
    if (domains == null) {
      for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
        refused.set(slot, after(roomOn(requireNonNull(cluster.at(slot))), copies[slot]) <= 0);
      }
    } else {
      Topology topology = topology(cluster);
      int[] left = rooms(topology);
      if (limitsNone(left)) {
        return true;
      }
      boolean rationed = rations(left);
      for (int slot = 0; rationed && slot < copies.length; slot++) {
        int domain = topology.domainOf(slot);
        left[domain] = after(left[domain], copies[slot]);
      }
      for (int slot = 0; slot < copies.length; slot++) {
        if (left[topology.domainOf(slot)] <= 0) {
          refused.set(slot);
        }
      }
    }
    into.add(refused, reasons);
    return true;
  }
}
