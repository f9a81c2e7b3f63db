package dev.headroom.predicates.internal.plugins.volumes;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Features;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.RequiredDriver;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.NodeConstraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * Keeps a node within the number of volumes that each CSI driver can attach to it, and pods off the
 * nodes that lack a driver which insists on that. Mirrors kube-scheduler's {@code
 * plugins/nodevolumelimits/csi.go}.
 */
public final class NodeVolumeLimits extends VolumePlugin {
  public NodeVolumeLimits() {
    super("NodeVolumeLimits");
  }

  @Override
  void preFilter(Pod pod, List<PodVolume> volumes, Indexes cluster, Decision decision) {
    Attachments needed = Attachments.of(pod, cluster.objects());
    if (!needed.total.isEmpty()) {
      if (Features.of(cluster.objects()).isOn("VolumeLimitScaling")) {
        for (RequiredDriver driver : cluster.objects().list(RequiredDriver.class)) {
          if (needed.total.containsKey(driver.name())) {
            decision.require(
                new NodeConstraint(
                    new Installed(driver.name()),
                    driver.name() + " CSI driver is not installed on the node"));
          }
        }
      }
      decision.require(new WithinLimits(needed, cluster.objects()));
    }
  }

  private record Installed(String driver) implements Predicate<Node> {
    @Override
    public boolean test(Node node) {
      return node.csiDrivers().contains(driver) || node.volumeLimits().containsKey(driver);
    }
  }

  private static final class WithinLimits extends Constraint implements BulkCounting {
    private final Attachments needed;
    private final ClusterObjects objects;
    private final String[] drivers;

    WithinLimits(Attachments needed, ClusterObjects objects) {
      super(Reads.ROOM, "node(s) exceed max volume count");
      this.needed = needed;
      this.objects = objects;
      this.drivers = needed.total.keySet().toArray(new String[0]);
    }

    @Override
    public boolean accepts(NodeState node) {
      return room(node) > 0;
    }

    @Override
    public boolean isMovedBy(Pod victim) {
      return !victim.spec().volumes().isEmpty();
    }

    /** A node over its limit takes a pod whose volumes are there already, thanks to other pods. */
    @Override
    public boolean outlastsEvictions() {
      return needed.shared.isEmpty();
    }

    @Override
    public int room(NodeState node) {
      int room = UNLIMITED;
      for (String driver : drivers) {
        Integer limit = node.node().volumeLimits().get(driver);
        if (limit != null) {
          Attachments attached = Attachments.on(node, objects);
          int once = 0;
          for (Attachments.Volume volume : needed.shared) {
            once += volume.driver().equals(driver) && !attached.shared.contains(volume) ? 1 : 0;
          }
          int left = limit - attached.total.getInt(driver) - once;
          int perCopy = needed.fresh.getInt(driver);
          if (left < 0 && once + perCopy > 0) {
            return 0;
          }
          room = perCopy == 0 ? room : Math.min(room, left / perCopy);
        }
      }
      return room;
    }

    @Override
    public BulkCounting bulk() {
      return this;
    }

    @Override
    public boolean limit(DeltaState cluster, int[] room) {
      if (!needed.shared.isEmpty()) {
        return false;
      }
      for (String driver : drivers) {
        int[] left = AttachmentsLeft.bySlot(driver, cluster);
        int perCopy = needed.fresh.getInt(driver);
        for (int slot = 0; slot < room.length; slot++) {
          if (room[slot] > 0 && left[slot] != AttachmentsLeft.ANY_NUMBER) {
            room[slot] = Math.min(room[slot], Math.max(0, left[slot]) / perCopy);
          }
        }
      }
      return true;
    }

    /** A copy attaches the shared volumes, and only placing it tells how they count then. */
    @Override
    public boolean refusalsAfter(DeltaState cluster, int[] copies, BitSet slots, Refusals into) {
      BitSet refused = new BitSet();
      for (String driver : drivers) {
        int[] left = AttachmentsLeft.bySlot(driver, cluster);
        long perCopy = needed.fresh.getInt(driver);
        int first = needed.total.getInt(driver);
        for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
          if (left[slot] < first + copies[slot] * perCopy
              && left[slot] != AttachmentsLeft.ANY_NUMBER) {
            if (copies[slot] > 0 && !needed.shared.isEmpty()) {
              return false;
            }
            if (copies[slot] > 0 || !accepts(requireNonNull(cluster.at(slot)))) {
              refused.set(slot);
            }
          }
        }
      }
      into.add(refused, reasons);
      return true;
    }
  }
}
