package dev.headroom.cli.internal.divide;

import dev.headroom.cli.internal.report.Words;

/** The ways in which {@code divide} splits replicas. */
public enum Strategy {
  DUPLICATED,
  STATIC,
  DYNAMIC,
  AGGREGATED;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
