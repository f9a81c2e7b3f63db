package dev.headroom.estimator.internal;

import dev.headroom.core.Resources;

/** Tells GPUs, of any vendor, from other resources. */
public final class Gpus {
  private Gpus() {}

  /** Returns the GPUs among some resources, leaving out those with an amount of 0. */
  public static Resources in(Resources resources) {
    return resources.only(name -> name.endsWith("/gpu") && resources.get(name) > 0);
  }
}
