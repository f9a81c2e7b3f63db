package dev.headroom.cli.internal.scaleup;

import dev.headroom.cli.internal.report.Words;

/** The values of {@code --packing}. */
public enum Packing {
  CHEAPEST,
  FIRST_FIT,
  TIGHT,
  SCHEDULER;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
