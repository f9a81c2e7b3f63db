package dev.headroom.snapshot.internal;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.snapshot.ClusterView;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the built-in plugins ask about a cluster. {@link ScanningIndexes} answers by scanning.
 * {@link DeltaState} answers from indexes, and the objects that it returns keep following its
 * changes for as long as {@link #version} stays the same.
 */
public interface Indexes {
  static Indexes of(ClusterView cluster) {
    return cluster.unwrap(Indexes.class).orElseThrow();
  }

  /** How much of one resource each node has left; negative where it is overcommitted. */
  interface FreeAmounts {
    long on(NodeState node);
  }

  List<NodeState> nodes();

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

  VolumeUsage volumes();

  /** Changes whenever an earlier answer may have stopped following the cluster. */
  int version();

  /** Drops the indexes that no longer earn their keep. Call it between questions. */
  void trim();
}
