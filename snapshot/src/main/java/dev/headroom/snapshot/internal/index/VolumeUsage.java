package dev.headroom.snapshot.internal.index;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.PodVolume;
import dev.headroom.core.VolumeClaim;
import dev.headroom.snapshot.internal.nodes.AssumedClaim;
import dev.headroom.snapshot.internal.nodes.Assumption;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which claims the placed pods use, and what their placing has decided about the unbound ones. */
public final class VolumeUsage {
  private final Object2IntOpenHashMap<String> users = new Object2IntOpenHashMap<>();
  private final Object2IntOpenHashMap<String> takers = new Object2IntOpenHashMap<>();
  private final Map<String, Object2IntOpenHashMap<AssumedClaim>> assumptions = new HashMap<>();

  private AvailableVolumes available = AvailableVolumes.among(List.of());

  public static VolumeUsage of(List<NodeState> nodes) {
    VolumeUsage usage = new VolumeUsage();
    for (NodeState node : nodes) {
      for (PodRun run = node.newest(); run != null; run = run.older()) {
        usage.runChanged(run, 1);
      }
    }
    return usage;
  }

  public void runChanged(PodRun run, int sign) {
    for (PodVolume volume : run.pod().spec().volumes()) {
      if (volume instanceof PodVolume.Claim claim) {
        count(users, key(run.pod().namespace(), claim.claimName()), sign);
      }
    }
    for (Assumption each : run.assumed()) {
      if (!(each instanceof AssumedClaim assumed)) {
        continue;
      }
      count(takers, assumed.volume(), sign);
      Object2IntOpenHashMap<AssumedClaim> made =
          assumptions.computeIfAbsent(assumed.claim(), unused -> new Object2IntOpenHashMap<>(1));
      count(made, assumed, sign);
      if (made.isEmpty()) {
        assumptions.remove(assumed.claim());
      }
    }
  }

  private static <K> void count(Object2IntOpenHashMap<K> counts, K key, int change) {
    if (counts.addTo(key, change) + change == 0) {
      counts.removeInt(key);
    }
  }

  public static String key(VolumeClaim claim) {
    return key(claim.namespace(), claim.name());
  }

  private static String key(String namespace, String name) {
    return namespace + "/" + name;
  }

  public boolean isInUse(VolumeClaim claim) {
    return users.containsKey(key(claim));
  }

  @SuppressWarnings("ReferenceEquality") // An unchanged kind keeps its list.
  AvailableVolumes available(ClusterObjects objects) {
    List<PersistentVolume> all = objects.list(PersistentVolume.class);
    if (available.all() != all) {
      available = AvailableVolumes.among(all);
    }
    return available;
  }

  boolean isTaken(PersistentVolume volume) {
    return takers.containsKey(volume.name());
  }

  /**
   * Forced placements can disagree about a claim; the choice among them must not depend on order.
   */
  public @Nullable AssumedClaim assumed(VolumeClaim claim) {
    Object2IntOpenHashMap<AssumedClaim> made =
        assumptions.isEmpty() ? null : assumptions.get(key(claim));
    return made == null
        ? null
        : Collections.min(
            made.keySet(),
            Comparator.comparing(AssumedClaim::volume).thenComparing(AssumedClaim::node));
  }
}
