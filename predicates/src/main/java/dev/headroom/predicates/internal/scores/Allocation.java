package dev.headroom.predicates.internal.scores;

import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.predicates.internal.Amounts;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.Run;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * How much of one resource would be requested on a node once a pod is there.
 *
 * @param floored whether containers that ask for no CPU or memory are charged a little
 */
record Allocation(String resource, long asked, Indexes.FreeAmounts free, boolean floored) {
  /** Returns those of some resources that count for a pod: an extended one only if it is asked. */
  static List<Allocation> of(
      Collection<String> resources, PodSpec spec, boolean floored, Indexes cluster) {
    Resources asked = floored ? spec.scoredRequests(false) : spec.heldRequests();
    List<Allocation> counted = new ArrayList<>(resources.size());
    for (String name : resources) {
      boolean basic = name.equals(Resources.CPU) || name.equals(Resources.MEMORY);
      if (basic || name.equals(Resources.EPHEMERAL_STORAGE) || asked.get(name) > 0) {
        counted.add(new Allocation(name, asked.get(name), cluster.free(name), floored && basic));
      }
    }
    return counted;
  }

  long allocatable(NodeState node) {
    return node.node().allocatable().get(resource);
  }

  /** Returns the amount requested, up to what is allocatable. */
  long requested(NodeState node, long allocatable) {
    long present =
        floored
            ? node.memo(Floored.class, Floored.class, Floored::on).get(resource)
            : allocatable - free.on(node);
    return Math.min(allocatable, Amounts.sum(present, asked));
  }

  private record Floored(long cpu, long memory) {
    static Floored on(NodeState node) {
      long cpu = 0;
      long memory = 0;
      PodSpec spec = null;
      Resources each = Resources.NONE;
      for (Run run = node.newest(); run != null; run = run.older()) {
        if (!run.pod().spec().equals(spec)) {
          spec = run.pod().spec();
          each = spec.scoredRequests(true);
        }
        cpu = Amounts.sum(cpu, Amounts.product(each.get(Resources.CPU), run.count()));
        memory = Amounts.sum(memory, Amounts.product(each.get(Resources.MEMORY), run.count()));
      }
      return new Floored(cpu, memory);
    }

    long get(String resource) {
      return resource.equals(Resources.CPU) ? cpu : memory;
    }
  }
}
