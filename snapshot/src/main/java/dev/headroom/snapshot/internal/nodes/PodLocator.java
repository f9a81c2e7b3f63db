package dev.headroom.snapshot.internal.nodes;

import dev.headroom.core.Pod;
import it.unimi.dsi.fastutil.Hash;
import it.unimi.dsi.fastutil.objects.Object2IntOpenCustomHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The slot of each pod, by namespace and name. A branch copies only the shards that it changes. */
public final class PodLocator {
  private static final int SHARD_BITS = 9;

  /** Takes pods with one namespace and name for the same. */
  public static final Hash.Strategy<Pod> BY_NAME =
      new Hash.Strategy<>() {
        @Override
        public int hashCode(@Nullable Pod pod) {
          return Objects.hashCode(pod);
        }

        @Override
        public boolean equals(@Nullable Pod one, @Nullable Pod other) {
          if (one == null || other == null) {
            return one == null && other == null;
          }
          return one.hashCode() == other.hashCode()
              && one.name().equals(other.name())
              && one.namespace().equals(other.namespace());
        }
      };

  private static final Object2IntOpenCustomHashMap<Pod> EMPTY = emptyShard();

  private final List<Object2IntOpenCustomHashMap<Pod>> shards;
  private final boolean[] owned = new boolean[1 << SHARD_BITS];

  /** The pod added last waits here, because a revert often takes it away before the next comes. */
  private @Nullable Pod newest;

  private int newestSlot;

  public PodLocator() {
    this(Collections.nCopies(1 << SHARD_BITS, EMPTY));
  }

  private PodLocator(List<Object2IntOpenCustomHashMap<Pod>> shards) {
    this.shards = new ArrayList<>(shards);
  }

  private static Object2IntOpenCustomHashMap<Pod> emptyShard() {
    Object2IntOpenCustomHashMap<Pod> shard = new Object2IntOpenCustomHashMap<>(4, 0.5f, BY_NAME);
    shard.defaultReturnValue(NodeState.NO_SLOT);
    return shard;
  }

  public PodLocator branch() {
    Arrays.fill(owned, false);
    PodLocator branch = new PodLocator(shards);
    branch.newest = newest;
    branch.newestSlot = newestSlot;
    return branch;
  }

  public int slotOf(Pod namesake) {
    return BY_NAME.equals(namesake, newest)
        ? newestSlot
        : shards.get(shardOf(namesake)).getInt(namesake);
  }

  public void podChanged(Pod pod, int slot, int change) {
    if (change > 0) {
      if (newest != null) {
        ownShardOf(newest).put(newest, newestSlot);
      }
      newest = pod;
      newestSlot = slot;
    } else if (BY_NAME.equals(pod, newest)) {
      newest = null;
    } else {
      ownShardOf(pod).removeInt(pod);
    }
  }

  private Object2IntOpenCustomHashMap<Pod> ownShardOf(Pod pod) {
    int index = shardOf(pod);
    if (!owned[index]) {
      shards.set(index, shards.get(index).clone());
      owned[index] = true;
    }
    return shards.get(index);
  }

  /** Mixes with another constant than the shards do, so that a shard's keys do not cluster. */
  private static int shardOf(Pod pod) {
    return (pod.hashCode() * 0x85EBCA6B) >>> (Integer.SIZE - SHARD_BITS);
  }
}
