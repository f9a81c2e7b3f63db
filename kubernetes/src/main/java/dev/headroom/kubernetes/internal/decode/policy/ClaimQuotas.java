package dev.headroom.kubernetes.internal.decode.policy;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import dev.headroom.core.VolumeClaim;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Charges the claims of manifests to their namespaces' quotas, one after another. Those that a
 * replica brings are charged with its pod. Not thread-safe.
 */
public final class ClaimQuotas {
  private final ClusterObjects before;
  private final ClusterObjects.Builder objects;
  private final Map<ResourceQuota, Resources> used = new HashMap<>();

  /** Starts from the objects that a builder has now, and gives it each quota that is charged. */
  public ClaimQuotas(ClusterObjects.Builder objects) {
    this.before = objects.build();
    this.objects = objects;
  }

  /** Charges a claim, unless it exists. {@code refused} is told of each limit that it exceeds. */
  public void charge(VolumeClaim claim, Consumer<String> refused) {
    if (before.find(VolumeClaim.class, claim.namespace(), claim.name()).isPresent()) {
      return;
    }
    Resources asked = claim.spec().quotaUsage();
    for (ResourceQuota quota : before.list(ResourceQuota.class, claim.namespace())) {
      if (quota.scopes().isEmpty()) {
        Resources total = used.computeIfAbsent(quota, this::usedAtFirst).plus(asked);
        used.put(quota, total);
        for (String name : asked.only(quota.hard()::has).names()) {
          if (total.get(name) > quota.hard().get(name)) {
            refused.accept(
                "the API server would refuse this claim: it takes %s to %s, and quota %s allows %s"
                    .formatted(
                        name, format(name, total), quota.name(), format(name, quota.hard())));
          }
        }
        // One without a status is counted from the claims, where this one will be found.
        if (quota.used() != null) {
          objects.add(
              new ResourceQuota(quota.namespace(), quota.name(), quota.hard(), total, List.of()));
        }
      }
    }
  }

  private Resources usedAtFirst(ResourceQuota quota) {
    return quota.used() != null
        ? quota.used()
        : before.list(VolumeClaim.class, quota.namespace()).stream()
            .map(claim -> claim.spec().quotaUsage())
            .reduce(Resources.NONE, Resources::plus);
  }

  private static String format(String name, Resources amounts) {
    return Resources.format(
        name.endsWith("requests.storage") ? "storage" : name, amounts.get(name));
  }
}
