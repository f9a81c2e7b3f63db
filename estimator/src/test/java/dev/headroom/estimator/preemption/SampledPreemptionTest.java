package dev.headroom.estimator.preemption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.predicates.PredicateChecker;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A long count compares only a sample of the nodes. */
class SampledPreemptionTest {
  @Test
  void noBudgetIsBrokenWhileANodeBeyondTheSampleNeedsNone() {
    List<Node> nodes = new ArrayList<>();
    List<Pod> pods = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      nodes.add(Node.builder("n" + i).allocatable("cpu", "1").build());
      String app = i >= 110 && i < 350 ? "guarded" : "free";
      pods.add(
          Pod.builder("p" + i).label("app", app).requests("cpu", "1").nodeName("n" + i).build());
    }
    DisruptionBudget shut =
        new DisruptionBudget("default", "shut", LabelSelector.of("app", "guarded"), 0);
    Pod urgent =
        Pod.builder("urgent").requests("cpu", "1").editSpec(spec -> spec.priority(10)).build();

    ReplicaEstimate estimate =
        Headroom.of(Cluster.of(nodes, pods, shut), PredicateChecker.standard().preempting())
            .fit(urgent);

    assertThat(estimate.replicas()).isEqualTo(400);
    assertThat(estimate.preemptions().subList(0, 160))
        .allMatch(each -> each.budgetViolations() == 0);
    assertThat(estimate.preemptions().subList(160, 400))
        .allMatch(each -> each.budgetViolations() == 1);
  }
}
