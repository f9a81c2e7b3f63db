package dev.headroom.estimator.timeline.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.DaemonSet;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Taint;
import dev.headroom.core.UpdateStrategy;
import dev.headroom.estimator.internal.lifecycle.NodeLifecycle;
import dev.headroom.estimator.timeline.internal.Replica.State;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Updates a DaemonSet a few nodes at a time. Mirrors {@code pkg/controller/daemon}. */
final class DaemonSetController extends Updater {
  private static final String GENERATION = "pod-template-generation";

  /** A node that should run the daemon. Its pods stay here until they are gone. */
  private static final class Host {
    final String name;
    @Nullable Replica old;
    @Nullable Replica fresh;

    Host(String name) {
      this.name = name;
    }
  }

  private final Change change;
  private final Map<String, Host> hosts = new HashMap<>();

  /** The nodes that have just a ready old pod, and those on which something is under way. */
  private final Set<Host> untouched = new LinkedHashSet<>();

  private final Set<Host> busy = new LinkedHashSet<>();

  /** Its pods on nodes that should no longer run it. */
  private final List<Replica> misplaced = new ArrayList<>();

  private final int surge;
  private final int unavailable;
  private int made;

  DaemonSetController(Timeline timeline, Change change, List<Replica> pods) {
    super(timeline, change.applied().namespace(), change.applied().id(), pods);
    this.change = change;
    DaemonSet set = new DaemonSet(change.template());
    for (NodeState node : timeline.order.shuffled(timeline.simulation.state().nodes())) {
      if (set.runsOn(node.node()) && !NodeLifecycle.isDeparting(node.node())) {
        Host host = new Host(node.name());
        hosts.put(host.name, host);
        busy.add(host);
      }
    }
    boolean kept = change.keeps(change.running());
    long newest = pods.stream().mapToLong(DaemonSetController::generation).max().orElse(0);
    for (Replica replica : pods) {
      Host host = hosts.get(replica.pin);
      if (host != null && kept && generation(replica) == newest && host.fresh == null) {
        host.fresh = replica;
      } else if (host != null && host.old == null) {
        host.old = replica;
      } else if (host == null && mayStay(replica)) {
        release(replica);
      } else {
        misplaced.add(replica);
      }
    }
    this.surge = change.strategy().maxSurge().roundedUp(hosts.size());
    this.unavailable = Math.max(1, change.strategy().maxUnavailable().roundedUp(hosts.size()));
  }

  private static long generation(Replica replica) {
    String written = replica.pod.labels().getOrDefault(GENERATION, "");
    return written.matches("[0-9]{1,18}") ? Long.parseLong(written) : 0;
  }

  /** A {@code NoSchedule} taint keeps a new pod off a node, but leaves the old one as it is. */
  private boolean mayStay(Replica replica) {
    NodeState node = timeline.simulation.state().node(replica.pin);
    PodSpec spec = change.template().spec();
    return node != null
        && spec.selects(node.node())
        && node.node().taints().stream()
            .allMatch(
                taint ->
                    taint.effect() != Taint.Effect.NO_EXECUTE
                        || taint.isToleratedBy(spec.tolerations()));
  }

  @Override
  int wanted() {
    return hosts.size();
  }

  @Override
  boolean isUpdated(Replica replica) {
    Host host = hosts.get(replica.pin);
    return host != null && replica.equals(host.fresh);
  }

  @Override
  void changed(Replica replica, State before) {
    super.changed(replica, before);
    Host host = hosts.get(replica.pin);
    if (host != null) {
      if (replica.state == State.GONE) {
        host.old = replica.equals(host.old) ? null : host.old;
        host.fresh = replica.equals(host.fresh) ? null : host.fresh;
      }
      untouched.remove(host);
      busy.add(host);
    }
  }

  @Override
  void reconcile() {
    misplaced.forEach(timeline::delete);
    misplaced.clear();
    boolean rolls = change.strategy().type() == UpdateStrategy.Type.ROLLING_UPDATE;
    int underWay = 0;
    for (Host host : List.copyOf(busy)) {
      underWay += advance(host, rolls) ? 1 : 0;
    }
    for (int left = (surge > 0 ? surge : unavailable) - underWay;
        rolls && left > 0 && !untouched.isEmpty();
        left--) {
      Host next = untouched.iterator().next();
      if (surge == 0) {
        timeline.delete(requireNonNull(next.old));
      } else if (!create(next)) {
        return;
      }
    }
  }

  /** Makes a node's next move, and returns whether it counts against the limit. */
  private boolean advance(Host host, boolean rolls) {
    Replica old = host.old;
    Replica fresh = host.fresh;
    if (old == null) {
      if (fresh == null) {
        create(host);
      } else if (fresh.isReady()) {
        busy.remove(host);
        return false;
      }
      return surge == 0;
    }
    if (fresh == null && (old.isReady() || !rolls)) {
      busy.remove(host);
      untouched.add(host);
      return false;
    }
    if (fresh == null && surge > 0) {
      create(host);
    } else if (fresh == null || fresh.isReady() || !old.isReady()) {
      timeline.delete(old);
    }
    return surge == 0 || old.isActive();
  }

  private boolean create(Host host) {
    String name = timeline.roster(namespace).unusedName(id.name(), made++);
    host.fresh = timeline.create(this, change.template().named(name), host.name);
    return host.fresh != null;
  }
}
