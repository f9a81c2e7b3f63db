package dev.headroom.predicates.internal.contract;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.TreeMap;

/** A score for each percentage of use, on straight lines between some points. Immutable. */
public final class Shape {
  private final long[] scores = new long[101];

  /** Takes scores from 0 to 10, by percentage. With no points, every score is 0. */
  public Shape(Map<Integer, Integer> given) {
    TreeMap<Integer, Integer> points = new TreeMap<>(given);
    for (int use = 0; use < scores.length && !points.isEmpty(); use++) {
      Map.Entry<Integer, Integer> left = points.floorEntry(use);
      Map.Entry<Integer, Integer> right = points.higherEntry(use);
      scores[use] = 10L * requireNonNull(left == null ? right : left).getValue();
      if (left != null && right != null) {
        long rise = 10L * (right.getValue() - left.getValue());
        scores[use] += rise * (use - left.getKey()) / (right.getKey() - left.getKey());
      }
    }
  }

  /** Returns the score, from 0 to 100. What has no capacity, or too little, counts as full. */
  public long at(long used, long capacity) {
    return scores[used >= capacity ? 100 : (int) Amounts.percent(used, capacity)];
  }
}
