package dev.headroom.estimator.fleet;

import java.util.LinkedHashMap;
import java.util.Map;

/** One cluster of a {@link Fleet}, with the estimators that answer for it. Immutable. */
public final class Member {
  private final String name;
  private final GeneralEstimator general;
  private final Map<String, CapacityEstimator> others;

  private Member(String name, GeneralEstimator general, Map<String, CapacityEstimator> others) {
    this.name = name;
    this.general = general;
    this.others = others;
  }

  /** Returns a member that has its general estimator only. */
  public static Member of(String name, ResourceSummary summary) {
    return new Member(name, new GeneralEstimator(summary), Map.of());
  }

  /** Returns this member with an accurate estimator, in process or remote. */
  public Member withAccurate(CapacityEstimator estimator) {
    return with(Availability.ACCURATE, estimator);
  }

  /**
   * Returns this member with one more estimator, in place of any of the same name.
   *
   * @throws IllegalArgumentException if the name is the general estimator's
   */
  public Member with(String estimatorName, CapacityEstimator estimator) {
    if (estimatorName.equals(Availability.SUMMARY)) {
      throw new IllegalArgumentException(
          "\"" + estimatorName + "\" is the general estimator's name; choose another");
    }
    Map<String, CapacityEstimator> all = new LinkedHashMap<>(others);
    all.put(estimatorName, estimator);
    return new Member(name, general, all);
  }

  /** Returns the cluster's name. */
  public String name() {
    return name;
  }

  GeneralEstimator general() {
    return general;
  }

  Map<String, CapacityEstimator> others() {
    return others;
  }
}
