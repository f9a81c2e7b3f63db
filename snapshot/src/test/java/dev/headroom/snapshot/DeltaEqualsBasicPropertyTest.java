package dev.headroom.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.VolumeClaim;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.snapshot.internal.index.DeclaredTerm;
import dev.headroom.snapshot.internal.index.DomainCounts;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.index.PodQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DeltaEqualsBasicPropertyTest {
  private record Pair(ClusterSnapshot delta, ClusterSnapshot basic) {}

  @Property(seed = "1", tries = 300)
  void underRandomOperationsForksAndBranches(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster();
    List<Pod> probes = List.of(random.pod(), random.pod(), random.pod());
    List<Pair> pairs =
        new ArrayList<>(
            List.of(new Pair(DeltaClusterSnapshot.of(cluster), BasicClusterSnapshot.of(cluster))));
    for (int step = 0; step < 60; step++) {
      Pair pair = random.pick(pairs);
      if (random.chance(0.04)) {
        pairs.add(
            new Pair(
                random.chance(0.8)
                    ? pair.delta().branch()
                    : DeltaClusterSnapshot.copyOf(pair.basic()),
                pair.basic().branch()));
      }
      Consumer<ClusterSnapshot> operation = RandomOperation.on(pair.basic(), random);
      assertThat(failureOf(operation, pair.delta())).isEqualTo(failureOf(operation, pair.basic()));
      // Asking only now and then leaves indexes to be built at all depths of fork.
      Pair asked = random.pick(pairs);
      assertThat(contents(asked.delta())).isEqualTo(contents(asked.basic()));
      if (random.chance(0.3)) {
        Pod probe = random.pick(probes);
        assertThat(answers(asked.delta(), probe)).isEqualTo(answers(asked.basic(), probe));
      }
    }
  }

  private static String failureOf(Consumer<ClusterSnapshot> operation, ClusterSnapshot snapshot) {
    try {
      operation.accept(snapshot);
      return "";
    } catch (IllegalArgumentException | IllegalStateException e) {
      return e.toString();
    }
  }

  private static List<Object> contents(ClusterSnapshot snapshot) {
    List<Object> contents =
        new ArrayList<>(
            List.of(
                snapshot.forkDepth(),
                snapshot.nodeCount(),
                snapshot.nominatedPods(),
                snapshot.objects()));
    for (NodeInfo node : snapshot.nodes()) {
      contents.add(
          List.of(
              node.node(),
              node.pods(),
              node.requested(),
              snapshot.node(node.name()).orElseThrow().podCount()));
      node.pods()
          .forEach(
              pod ->
                  contents.add(snapshot.nodeOf(pod.namespace(), pod.name()).map(NodeInfo::name)));
    }
    return contents;
  }

  private static List<Object> answers(ClusterSnapshot snapshot, Pod probe) {
    Indexes indexes = Indexes.of(snapshot);
    indexes.trim();
    List<Object> answers = new ArrayList<>();
    for (String resource : List.of("cpu", "pods", "example.com/gpu")) {
      answers.add(indexes.nodes().stream().map(indexes.free(resource)::on).toList());
    }
    answers.add(
        indexes.termsSelecting(probe).stream()
            .collect(
                Collectors.toMap(DeclaredTerm.Spread::term, spread -> asList(spread.owners()))));
    for (DeclaredTerm term : DeclaredTerm.allOf(probe)) {
      answers.add(asList(indexes.pods(term.query(), term.topologyKey(), NodeScope.ALL)));
    }
    for (SpreadConstraint constraint : probe.spec().spreadConstraints()) {
      NodeScope scope = NodeScope.of(constraint, probe.spec(), List.of("rack"));
      answers.add(asList(indexes.domains(constraint.topologyKey(), scope)));
      answers.add(
          asList(
              indexes.pods(
                  PodQuery.live(constraint.selector(), probe.namespace()),
                  constraint.topologyKey(),
                  scope)));
    }
    for (VolumeClaim claim : snapshot.objects().list(VolumeClaim.class)) {
      answers.add(
          Arrays.asList(indexes.volumes().isInUse(claim), indexes.volumes().assumed(claim)));
    }
    return answers;
  }

  private static List<Object> asList(DomainCounts counts) {
    Map<String, Integer> byDomain =
        counts.domains().stream().collect(Collectors.toMap(domain -> domain, counts::get));
    if (!byDomain.isEmpty()) {
      assertThat(counts.smallest()).isEqualTo(Collections.min(byDomain.values()));
    }
    return List.of(byDomain, counts.size());
  }
}
