package dev.headroom.estimator.internal.scheduling;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.PodGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The "decreasing" of first-fit decreasing. */
public final class SizeOrder {
  private record Sized<T>(T item, double size) {}

  private SizeOrder() {}

  /** Returns the items that have pods, largest pod first; equal ones keep their order. */
  public static <T> List<T> largestFirst(
      List<T> items, Function<T, PodGroup> groupOf, Resources allocatable) {
    List<Sized<T>> sized = new ArrayList<>(items.size());
    for (T item : items) {
      List<Pod> pods = groupOf.apply(item).pods();
      if (!pods.isEmpty()) {
        sized.add(new Sized<>(item, share(pods.get(0).spec().requests(), allocatable)));
      }
    }
    sized.sort((one, other) -> Double.compare(other.size(), one.size()));
    return sized.stream().map(Sized::item).toList();
  }

  /** Returns the sum, over all resources, of the share of a node that some requests take. */
  public static double share(Resources requests, Resources allocatable) {
    double sum = 0;
    for (int i = 0; i < requests.size(); i++) {
      long whole = allocatable.get(requests.name(i));
      sum += whole == 0 ? 0 : (double) requests.amount(i) / (double) whole;
    }
    return sum;
  }
}
