package dev.headroom.snapshot.internal.index;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DeviceClass;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.PodTrait;
import dev.headroom.core.Resources;
import dev.headroom.snapshot.internal.nodes.AssumedClaim;
import dev.headroom.snapshot.internal.nodes.Assumption;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** What the scheduler's Reserve step decides for a pod: its volumes and its devices. */
public final class Assumptions {
  /** Loaded with the first pod that needs a device. */
  private static final class Provider {
    static final @Nullable DeviceReserver DEVICES =
        ServiceLoader.load(DeviceReserver.class, DeviceReserver.class.getClassLoader())
            .findFirst()
            .orElse(null);
  }

  private record OnlyNominated() implements PodTrait {}

  private Assumptions() {}

  /** Decides for a pod that is put on a node by name. It may be one that runs there. */
  public static List<? extends Assumption> forNamed(Pod pod, NodeState node, Indexes cluster) {
    boolean bound = !pod.nodeName().isEmpty();
    boolean needs =
        bound
            ? lacksDevices(pod, node.node(), cluster.objects())
            : usesDevices(pod, cluster.objects()) && pod.spec().trait(OnlyNominated.class) == null;
    List<AssumedClaim> volumes = VolumeMatcher.assume(pod, node.node(), cluster);
    return needs ? withDevices(volumes, pod, 1, bound, node, cluster) : volumes;
  }

  /** Decides for some new pods like one. */
  public static List<? extends Assumption> forSimulated(
      Pod like, int count, NodeState node, Indexes cluster) {
    List<AssumedClaim> volumes = VolumeMatcher.assume(like, node.node(), cluster);
    return usesDevices(like, cluster.objects())
        ? withDevices(volumes, like, count, false, node, cluster)
        : volumes;
  }

  private static List<Assumption> withDevices(
      List<AssumedClaim> volumes,
      Pod pod,
      int count,
      boolean bound,
      NodeState node,
      Indexes cluster) {
    List<Assumption> all = new ArrayList<>(volumes);
    if (Provider.DEVICES != null) {
      all.add(Provider.DEVICES.reserve(pod, count, bound, node, cluster));
    }
    return List.copyOf(all);
  }

  /** Returns a nominated pod as it holds room: as in the scheduler, it holds no devices. */
  public static Pod onlyNominated(Pod pod, ClusterObjects objects) {
    return usesDevices(pod, objects)
        ? pod.toBuilder().editSpec(spec -> spec.trait(new OnlyNominated())).build()
        : pod;
  }

  /** Returns whether a pod has claims, or requests a resource that devices may serve. */
  public static boolean usesDevices(Pod pod, ClusterObjects objects) {
    PodResourceClaims claims = pod.spec().trait(PodResourceClaims.class);
    return (claims != null && !claims.entries().isEmpty())
        || asksOfDevices(pod, Resources.NONE, objects);
  }

  /**
   * Returns whether a bound pod needs devices that no claim records, as one written by hand does.
   */
  public static boolean lacksDevices(Pod pod, Node node, ClusterObjects objects) {
    PodResourceClaims claims = pod.spec().trait(PodResourceClaims.class);
    if (claims != null && claims.entries().stream().anyMatch(each -> each.claim().isEmpty())) {
      return true;
    }
    return (claims == null || claims.extendedClaim().isEmpty())
        && asksOfDevices(pod, node.allocatable(), objects);
  }

  private static boolean asksOfDevices(Pod pod, Resources allocatable, ClusterObjects objects) {
    if (objects.list(DeviceClass.class).isEmpty()) {
      return false;
    }
    Resources requests = pod.spec().requests();
    for (int i = 0; i < requests.size(); i++) {
      if (requests.amount(i) > 0
          && allocatable.get(requests.name(i)) == 0
          && DeviceClass.serving(requests.name(i), objects) != null) {
        return true;
      }
    }
    return false;
  }
}
