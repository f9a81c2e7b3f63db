package dev.headroom.core;

/**
 * What the {@link DisruptionBudget} of the same name demands, from which its allowance follows as
 * pods come and go.
 *
 * @param ofUnavailable whether the amount bounds the pods that are down, not those that are up
 */
public record DisruptionRule(String namespace, String name, Share amount, boolean ofUnavailable)
    implements ClusterObject {
  /**
   * Returns how many pods must be healthy.
   *
   * @param expected the replicas that the controllers of the selected pods want
   */
  public int desiredHealthy(int expected) {
    int count = amount.roundedUp(expected);
    return ofUnavailable ? Math.max(0, expected - count) : count;
  }

  @Override
  public String toString() {
    return (ofUnavailable ? "maxUnavailable " : "minAvailable ") + amount;
  }
}
