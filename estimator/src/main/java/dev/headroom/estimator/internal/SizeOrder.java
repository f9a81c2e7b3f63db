package dev.headroom.estimator.internal;

import dev.headroom.core.Resources;
import dev.headroom.estimator.PodGroup;
import java.util.ArrayList;
import java.util.List;

/** The "decreasing" of first-fit decreasing. */
public final class SizeOrder {
  private record Sized(PodGroup group, double size) {}

  private SizeOrder() {}

  /** Returns the groups that have pods, largest pod first; equal ones keep their order. */
  public static List<PodGroup> largestFirst(List<PodGroup> groups, Resources allocatable) {
    List<Sized> sized = new ArrayList<>(groups.size());
    for (PodGroup group : groups) {
      if (!group.pods().isEmpty()) {
        sized.add(new Sized(group, share(group.pods().get(0).spec().requests(), allocatable)));
      }
    }
    sized.sort((one, other) -> Double.compare(other.size(), one.size()));
    return sized.stream().map(Sized::group).toList();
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
