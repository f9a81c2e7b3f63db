package dev.headroom.predicates;

/**
 * An extension of the scheduler. One instance serves every thread that uses its checker, so it must
 * be thread-safe, and is best kept free of state.
 */
public interface Plugin {
  /** Returns the name that refusals and configuration use. */
  String name();
}
