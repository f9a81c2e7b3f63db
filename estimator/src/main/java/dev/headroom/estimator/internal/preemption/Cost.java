package dev.headroom.estimator.internal.preemption;

/**
 * What preempting on one node costs, in the order of kube-scheduler's {@code
 * pickOneNodeForPreemption}.
 *
 * @param priority that of the most important victim
 * @param weight the sum of the victims' priorities, each made positive
 * @param start when the most important victim started; later is cheaper
 */
record Cost(int violations, int priority, long weight, int victims, long start) {
  static long weightOf(int priority) {
    return (long) priority - Integer.MIN_VALUE;
  }

  boolean isBelow(Cost other) {
    if (violations != other.violations) {
      return violations < other.violations;
    }
    if (priority != other.priority) {
      return priority < other.priority;
    }
    if (weight != other.weight) {
      return weight < other.weight;
    }
    return victims != other.victims ? victims < other.victims : start > other.start;
  }
}
