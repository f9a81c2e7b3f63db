package dev.headroom.estimator.internal.scheduling;

import java.util.BitSet;
import java.util.function.IntPredicate;

/**
 * A test of slots that also lists most of those that fail it, so that a picker can pass over them.
 *
 * @param outside some slots that fail; read only
 */
record Confinement(BitSet outside, IntPredicate inside) implements IntPredicate {
  static final Confinement NONE = new Confinement(new BitSet(), slot -> true);

  /** Returns the nodes with one value of a label, those that are added later too. */
  static Confinement to(Simulation simulation, String key, String value) {
    BitSet outside = new BitSet();
    outside.set(0, simulation.state().slotLimit());
    for (int slot : DomainIndex.of(simulation, key).slots(value)) {
      outside.clear(slot);
    }
    return new Confinement(outside, slot -> value.equals(simulation.at(slot).label(key)));
  }

  @Override
  public boolean test(int slot) {
    return !outside.get(slot) && inside.test(slot);
  }
}
