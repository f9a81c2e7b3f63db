package dev.headroom.estimator.scaleup.internal.expansion;

import dev.headroom.core.Resources;
import dev.headroom.estimator.internal.Gpus;
import dev.headroom.estimator.scaleup.ExpansionOption;

/** The arithmetic behind the built-in expanders. */
public final class OptionScores {
  // Typical hourly cloud prices. Only their proportions matter: they put options that place
  // different pods on one scale.
  private static final double WORTH_OF_MILLICORE = 0.033 / 1000;
  private static final double WORTH_OF_BYTE = 0.0045 / (1L << 30);
  private static final double WORTH_OF_GPU = 0.7;
  private static final double WORTH_OF_POD = 1e-6;

  private OptionScores() {}

  /**
   * Returns the sum of each resource's idle share. Disk and huge pages count only when asked for,
   * since one template may list them where an equal one does not.
   */
  public static double waste(ExpansionOption option) {
    Resources allocatable = option.allocatable();
    double waste = 0;
    for (int i = 0; i < allocatable.size(); i++) {
      String name = allocatable.name(i);
      long requested = option.requested().get(name);
      boolean paidFor =
          name.equals(Resources.CPU) || name.equals(Resources.MEMORY) || name.contains("/");
      if (allocatable.amount(i) > 0 && (paidFor || requested > 0)) {
        waste += 1 - (double) requested / allocatable.amount(i);
      }
    }
    return waste;
  }

  public static double priceForWork(ExpansionOption option) {
    return option.costPerHour().orElse(Double.POSITIVE_INFINITY)
        / (worth(option.requested()) + WORTH_OF_POD * option.pods());
  }

  /** Returns one figure for the size of some resources. */
  public static double worth(Resources resources) {
    double worth =
        WORTH_OF_MILLICORE * resources.get(Resources.CPU)
            + WORTH_OF_BYTE * resources.get(Resources.MEMORY);
    Resources gpus = Gpus.in(resources);
    for (int i = 0; i < gpus.size(); i++) {
      worth += WORTH_OF_GPU * gpus.amount(i);
    }
    return worth;
  }
}
