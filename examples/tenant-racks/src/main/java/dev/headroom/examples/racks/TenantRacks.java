package dev.headroom.examples.racks;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.CustomKind;
import dev.headroom.core.Field;
import dev.headroom.core.Pod;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PluginFactory;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.Rule;
import dev.headroom.predicates.RulePlugin;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.DomainTally;
import dev.headroom.snapshot.SnapshotIndex;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Gives each rack to one tenant at a time. A tenant's pod goes only to a rack that holds no other
 * tenant's pods, and is not reserved for another. Pods without a tenant go anywhere, and a node in
 * no rack takes any pod.
 */
public final class TenantRacks implements RulePlugin {
  /** The annotation that names a pod's tenant. */
  public static final String TENANT = "example.com/tenant";

  private static final String NAME = "TenantRacks";

  private final String rackLabel;
  private final SnapshotIndex.Key<DomainTally> tenantsByRack;

  /** Takes the node label whose values are the racks. */
  public TenantRacks(String rackLabel) {
    this.rackLabel = rackLabel;
    this.tenantsByRack = DomainTally.key(rackLabel, pod -> pod.annotations().get(TENANT));
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Set<String> annotationKeys() {
    return Set.of(TENANT);
  }

  @Override
  public List<CustomKind> customKinds() {
    return List.of(RackReservation.KIND);
  }

  @Override
  public Object signature(Pod pod) {
    return Optional.ofNullable(pod.annotations().get(TENANT));
  }

  @Override
  public PreFilterResult preFilter(Pod pod, ClusterView cluster) {
    String tenant = pod.annotations().get(TENANT);
    if (tenant == null) {
      return PreFilterResult.skip();
    }
    ClusterObjects objects = cluster.objects();
    DomainTally pods = cluster.index(tenantsByRack);
    Rule unreserved =
        Rule.ofDomain(
            rackLabel,
            rack -> RackReservation.admits(objects, rack, tenant) ? Rule.UNLIMITED : 0,
            "node(s) were in a rack reserved for another tenant");
    Rule unshared =
        Rule.ofDomain(
            rackLabel,
            rack -> pods.count(rack) == pods.count(rack, tenant) ? Rule.UNLIMITED : 0,
            "node(s) shared a rack with another tenant");
    // Evicting the other tenant's pods frees a rack, but ends no reservation.
    return PreFilterResult.filterWith(List.of(unreserved.unresolvable(), unshared));
  }

  /** Lets a scheduler configuration enable the plugin, and set {@code rackLabel}. */
  public static final class Factory implements PluginFactory {
    /** For the service loader. */
    public Factory() {}

    @Override
    public String name() {
      return NAME;
    }

    @Override
    public Plugin create(Field args) {
      return new TenantRacks(args.get("rackLabel").text("rack"));
    }
  }
}
