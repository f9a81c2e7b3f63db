package dev.headroom.predicates;

/** A step of the scheduling cycle at which a plugin can be switched on or off. */
public enum ExtensionPoint {
  /**
   * Refusing a pod outright, or narrowing its nodes by name. A plugin that filters always does this
   * too, so it matters only for a built-in plugin whose filter is off.
   */
  PRE_FILTER,
  /** Refusing nodes. */
  FILTER,
  /** PreScore, Score and normalisation. */
  SCORE
}
