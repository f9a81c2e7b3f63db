package dev.headroom.estimator.internal.scheduling;

import dev.headroom.core.GangMember;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.QueueQuota;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.nodes.NodeState;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.eclipse.collections.api.bag.MutableBag;
import org.eclipse.collections.impl.bag.mutable.HashBag;

/** Where the members of gangs are, and what they take of their queues. Built only for a gang. */
final class GangIndex implements ClusterIndex {
  private static final Key<GangIndex> KEY = GangIndex::new;

  private record RoleOf(Gang.Id gang, String role) {}

  private record Held(String namespace, Owner gang, String domain) {}

  private record Drawn(String queue, QueueQuota.Share share) {}

  private final MutableBag<Gang.Id> members = new HashBag<>();
  private final Map<RoleOf, MutableBag<String>> domains = new HashMap<>();
  private final MutableBag<Held> exclusive = new HashBag<>();
  private final Object2LongOpenHashMap<Drawn> drawn = new Object2LongOpenHashMap<>();

  /** Returns the index, which is good until the next PreFilter. */
  static GangIndex of(Simulation simulation) {
    return simulation.state().index(KEY);
  }

  @Override
  public void nodeChanged(NodeState node, int sign) {}

  @Override
  public void podsChanged(NodeState node, Pod pod, int count) {
    GangMember member = GangMember.of(pod);
    if (member == null || pod.status().terminating()) {
      return;
    }
    Gang.Id id = Gang.Id.of(pod);
    String domain = Objects.requireNonNullElse(node.label(member.role().topologyKey()), "");
    change(members, id, count);
    change(
        domains.computeIfAbsent(new RoleOf(id, member.role().name()), unused -> new HashBag<>()),
        domain,
        count);
    if (members.occurrencesOf(id) == 0) {
      domains.remove(new RoleOf(id, member.role().name()));
    }
    if (member.role().exclusive()) {
      change(exclusive, new Held(id.namespace(), id.gang(), domain), count);
    }
    QueueQuota quota = pod.spec().trait(QueueQuota.class);
    if (quota != null) {
      for (QueueQuota.Share share : quota.shares()) {
        drawn.addTo(new Drawn(quota.queue(), share), count * share.takenBy(pod.spec()));
      }
    }
  }

  private static <T> void change(MutableBag<T> bag, T item, int count) {
    bag.setOccurrences(item, bag.occurrencesOf(item) + count);
  }

  int members(Gang.Id gang) {
    return members.occurrencesOf(gang);
  }

  /** Returns the domain of each member in a role; an empty string stands for none. */
  MutableBag<String> domains(Gang.Id gang, String role) {
    return Objects.requireNonNullElseGet(domains.get(new RoleOf(gang, role)), HashBag::new);
  }

  /** Returns how many pods of the exclusive gangs that were declared with one are in a domain. */
  int exclusivePods(Gang.Id gang, String domain) {
    return exclusive.occurrencesOf(new Held(gang.namespace(), gang.gang(), domain));
  }

  long left(QueueQuota quota, QueueQuota.Share share) {
    return share.free() - drawn.getLong(new Drawn(quota.queue(), share));
  }
}
