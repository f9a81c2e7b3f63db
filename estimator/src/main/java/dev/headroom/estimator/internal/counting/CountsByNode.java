package dev.headroom.estimator.internal.counting;

import dev.headroom.snapshot.internal.state.DeltaState;
import it.unimi.dsi.fastutil.objects.Object2IntArrayMap;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An unmodifiable count for each of some nodes, in slot order. Most readers only iterate, so the
 * names are hashed at the first look-up.
 */
final class CountsByNode extends AbstractMap<String, Integer> {
  private final Map<String, Integer> inOrder;
  private volatile @Nullable Map<String, Integer> hashed;

  private CountsByNode(Map<String, Integer> inOrder) {
    this.inOrder = Collections.unmodifiableMap(inOrder);
  }

  /** Leaves out the slots whose count is 0. */
  static Map<String, Integer> of(DeltaState state, int[] bySlot) {
    // Storing in a String[] would read each name, to check its type.
    Object[] names = new Object[bySlot.length];
    int[] counts = new int[bySlot.length];
    int size = 0;
    for (int slot = 0; slot < bySlot.length; slot++) {
      if (bySlot[slot] > 0) {
        names[size] = state.nameAt(slot);
        counts[size++] = bySlot[slot];
      }
    }
    return new CountsByNode(new Object2IntArrayMap<>(names, counts, size));
  }

  @Override
  public Set<Entry<String, Integer>> entrySet() {
    return inOrder.entrySet();
  }

  @Override
  public Set<String> keySet() {
    return inOrder.keySet();
  }

  @Override
  public @Nullable Integer get(@Nullable Object name) {
    Map<String, Integer> byName = hashed;
    if (byName == null) {
      byName = new HashMap<>(inOrder);
      hashed = byName;
    }
    return byName.get(name);
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return get(name) != null;
  }
}
