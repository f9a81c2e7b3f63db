package dev.headroom.estimator.scaleup.internal.cheapest;

import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;

/** Pods that the search need not tell apart, or several that must stay together as one. */
final class Item {
  final int id;
  final long[] size;

  /** The bin types that take it. */
  final BitSet allowed;

  /** The most on one node. */
  final int cap;

  /** What one is worth; see {@link ResourcePrices}. */
  final double value;

  final Set<Item> conflicts = new HashSet<>(0);

  /** Whether it is a bundle of pods. No two bundles share a node. */
  boolean bundle;

  /** How many pods one stands for. */
  int pods = 1;

  int count;

  Item(int id, long[] size, BitSet allowed, int cap, double value) {
    this.id = id;
    this.size = size;
    this.allowed = allowed;
    this.cap = cap;
    this.value = value;
  }

  boolean isCapped() {
    return cap < Integer.MAX_VALUE;
  }
}
