package dev.headroom.conformance.random;

import java.util.Random;

/** The seed of this run's random clusters: new each time, unless {@code -Dseed=N} gives one. */
public final class Seed {
  public static final long OF_THIS_RUN = Long.getLong("seed", new Random().nextInt(1_000_000_000));

  static {
    System.out.println("Random clusters: repeat this run with -Dseed=" + OF_THIS_RUN);
  }

  private Seed() {}
}
