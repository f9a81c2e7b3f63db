package dev.headroom.snapshot.internal.index;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.nodes.FreeAmounts;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.Nominations;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What plugins ask about a cluster. {@link ScanningIndexes} answers by scanning. {@link DeltaState}
 * answers from indexes, and the objects that it returns keep following its changes for as long as
 * {@link #version} stays the same.
 */
public interface Indexes {
  static Indexes of(ClusterView cluster) {
    return cluster.unwrap(Indexes.class).orElseThrow();
  }

  List<NodeState> nodes();

  int nodeCount();

  /** Returns the first node that passes a test, without listing the rest. */
  Optional<NodeState> firstNode(Predicate<NodeState> test);

  @Nullable NodeState node(String name);

  Nominations nominations();

  ClusterObjects objects();

  /** For {@link Resources#PODS}, each pod counts as one. */
  FreeAmounts free(String resource);

  /** Counts matching pods on the nodes in a scope, by the value of a node label. */
  DomainCounts pods(PodQuery query, String topologyKey, NodeScope scope);

  /** Counts the nodes in a scope, by the value of a label. */
  DomainCounts domains(String topologyKey, NodeScope scope);

  /** Returns the affinity terms of placed pods that select a pod, and where their owners are. */
  List<DeclaredTerm.Spread> termsSelecting(Pod pod);

  /** Returns the affinity terms of all placed pods. */
  Set<DeclaredTerm> declaredTerms();

  VolumeUsage volumes();

  /** Returns a plugin's own index, which is built on first use. */
  <T extends ClusterIndex> T index(ClusterIndex.Key<T> key);

  /** Changes whenever an earlier answer may have stopped following the cluster. */
  int version();

  /** Drops the indexes that no longer earn their keep. Call it between questions. */
  void trim();
}
