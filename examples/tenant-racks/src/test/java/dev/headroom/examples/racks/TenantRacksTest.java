package dev.headroom.examples.racks;

import static net.jqwik.api.lifecycle.PropagationMode.ALL_DESCENDANTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaledown.ScaleDownPlanner;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.testkit.ClusterArbitraries;
import dev.headroom.testkit.PlanReplay;
import dev.headroom.testkit.PluginContract;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** The contract that every plugin must keep, and then what this one is for. */
@PropertyDefaults(tries = 100)
@AddLifecycleHook(value = TenantRacksTest.Seeded.class, propagateTo = ALL_DESCENDANTS)
class TenantRacksTest extends PluginContract {
  /** Makes a build repeatable, inherited properties too. {@code -Dseed} draws other cases. */
  static final class Seeded implements AroundPropertyHook {
    @Override
    public PropertyExecutionResult aroundProperty(
        PropertyLifecycleContext context, PropertyExecutor property) {
      context.attributes().setSeed(System.getProperty("seed", "1"));
      return property.execute();
    }
  }

  private final PredicateChecker checker = PredicateChecker.builder().plugin(plugin()).build();

  @Override
  protected Plugin plugin() {
    return new TenantRacks("rack");
  }

  @Override
  protected ClusterArbitraries arbitraries() {
    ClusterArbitraries plain = ClusterArbitraries.DEFAULT;
    return plain
        .withNodes(
            Combinators.combine(plain.nodes(), Arbitraries.of("r1", "r2", "r3").injectNull(0.1))
                .as(
                    (node, rack) ->
                        rack == null ? node : node.toBuilder().label("rack", rack).build()))
        .withPods(
            Combinators.combine(plain.pods(), Arbitraries.of("bank", "shop").injectNull(0.2))
                .as((pod, tenant) -> tenant == null ? pod : of(tenant, pod.toBuilder())))
        .withObjects(
            Arbitraries.of(
                ClusterObjects.NONE, ClusterObjects.of(new RackReservation("r1", "bank"))))
        .withChecker(checker);
  }

  @Provide
  Arbitrary<Cluster> clusters() {
    return arbitraries().clusters();
  }

  @Provide
  Arbitrary<List<Pod>> pods() {
    return arbitraries().pendingPods();
  }

  @Provide
  Arbitrary<List<NodeGroup>> groups() {
    return arbitraries().groups();
  }

  @Property
  void noPlanPutsTwoTenantsInARack(
      @ForAll("clusters") Cluster cluster,
      @ForAll("pods") List<Pod> pods,
      @ForAll("groups") List<NodeGroup> groups) {
    ScaleUpPlan up = Headroom.of(cluster, checker).scaleUp(pods, groups);
    ScaleDownPlan down =
        new ScaleDownPlanner(checker)
            .plan(DeltaClusterSnapshot.of(cluster), ScaleDownRequest.builder().build());

    // The replays use a checker without the plugin, so that it is not its own judge.
    assertApart(
        cluster, PlanReplay.on(cluster, PredicateChecker.standard()).assertReplays(up).snapshot());
    assertApart(
        cluster,
        PlanReplay.on(cluster, PredicateChecker.standard()).assertReplays(down).snapshot());
  }

  @Example
  void aRackTakesNoTenantWhileAStartingNodeBringsTwo() {
    Node member = Node.builder("starting").label("pool", "gpu").allocatable("pods", "9").build();
    Node template =
        member.toBuilder().label("rack", "r1").allocatable("example.com/gpu", "1").build();
    NodeGroup group =
        NodeGroup.builder("gpu", template).members(LabelSelector.of("pool", "gpu")).build();
    Cluster cluster =
        Cluster.of(
            List.of(member),
            List.of(
                of("bank", Pod.builder("ledger").nodeName("starting")),
                of("shop", Pod.builder("cart").nodeName("starting"))));

    ScaleUpPlan plan =
        Headroom.of(cluster, checker)
            .scaleUp(List.of(of("shop", Pod.builder("web"))), List.of(group));

    assertThat(plan.placements()).isEmpty();
    assertThat(plan.unschedulable()).hasSize(1);
  }

  @Example
  void preemptionFreesARackUnlessItIsReserved() {
    List<Node> nodes =
        List.of(Node.builder("n").label("rack", "r1").allocatable("pods", "2").build());
    List<Pod> running = List.of(of("bank", Pod.builder("batch").nodeName("n")));
    Pod urgent = of("shop", Pod.builder("web").editSpec(spec -> spec.priority(10)));
    Cluster open = Cluster.of(nodes, running);
    Cluster reserved =
        new Cluster(
            nodes, running, ClusterObjects.of(new RackReservation("r1", "bank")), List.of());

    assertThat(Headroom.of(open, checker).fit(urgent).replicas()).isZero();
    assertThat(Headroom.of(open, checker.preempting()).fit(urgent).replicas()).isEqualTo(2);
    assertThat(Headroom.of(reserved, checker.preempting()).fit(urgent).replicas()).isZero();
  }

  private static Pod of(String tenant, Pod.Builder pod) {
    return pod.annotation(TenantRacks.TENANT, tenant).build();
  }

  /**
   * Asserts that each rack to which a plan sends a tenant's pod is that tenant's alone. Other racks
   * may be mixed: a starting node joins its group's rack with whatever runs on it.
   */
  private static void assertApart(Cluster before, ClusterView after) {
    Map<String, Set<String>> tenants = new HashMap<>();
    for (RackReservation each : after.objects().list(RackReservation.class)) {
      tenants.put(each.name(), new HashSet<>(Set.of(each.tenant())));
    }
    Set<String> entered = new HashSet<>();
    for (NodeInfo node : after.nodes()) {
      String rack = node.node().labels().get("rack");
      for (Pod pod : node.pods()) {
        String tenant = pod.annotations().get(TenantRacks.TENANT);
        if (tenant != null && rack != null) {
          tenants.computeIfAbsent(rack, free -> new HashSet<>()).add(tenant);
          if (before.pods().stream()
              .noneMatch(old -> old.id().equals(pod.id()) && node.name().equals(old.nodeName()))) {
            entered.add(rack);
          }
        }
      }
    }
    entered.forEach(rack -> assertThat(tenants.get(rack)).as("the tenants of %s", rack).hasSize(1));
  }
}
