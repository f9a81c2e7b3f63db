package dev.headroom.testkit.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.testkit.Change;
import dev.headroom.testkit.ClusterArbitraries;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.providers.ArbitraryProvider;
import net.jqwik.api.providers.TypeUsage;
import org.jspecify.annotations.Nullable;

/** Draws the {@code @ForAll} parameters that name no provider. */
public final class ModelProvider implements ArbitraryProvider {
  @Override
  public boolean canProvideFor(TypeUsage type) {
    return find(type) != null;
  }

  @Override
  public Set<Arbitrary<?>> provideFor(TypeUsage type, SubtypeProvider subtypes) {
    return Set.of(requireNonNull(find(type)));
  }

  /** Above jqwik's own lists, whose elements' names would repeat. */
  @Override
  public int priority() {
    return 1;
  }

  private static @Nullable Arbitrary<?> find(TypeUsage type) {
    ClusterArbitraries all = ClusterArbitraries.DEFAULT;
    if (type.isOfType(List.class) && type.getTypeArguments().size() == 1) {
      TypeUsage element = type.getTypeArguments().get(0);
      if (element.isOfType(Pod.class)) {
        return all.pendingPods();
      }
      if (element.isOfType(NodeGroup.class)) {
        return all.groups();
      }
      return element.isOfType(Change.class) ? all.changes() : null;
    }
    if (type.isOfType(Cluster.class)) {
      return all.clusters();
    }
    if (type.isOfType(Node.class)) {
      return all.nodes();
    }
    return type.isOfType(Pod.class) ? all.pods() : null;
  }
}
