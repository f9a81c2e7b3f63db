package dev.headroom.estimator.quota;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import dev.headroom.core.VolumeClaim;
import dev.headroom.core.Workload;
import dev.headroom.snapshot.ClusterView;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A namespace's ResourceQuotas while pods are created and deleted. Not thread-safe. Each call costs
 * O(the namespace's quotas).
 */
public final class QuotaLedger {
  private static final class Account {
    final ResourceQuota quota;
    Resources used;
    Resources peak = Resources.NONE;

    Account(ResourceQuota quota, Resources used) {
      this.quota = quota;
      this.used = used;
    }
  }

  private final ClusterObjects objects;
  private final List<Account> accounts = new ArrayList<>();
  private final Set<String> claimsMade = new HashSet<>();

  /** Starts from what a cluster uses now. */
  public QuotaLedger(ClusterView cluster, String namespace) {
    objects = cluster.objects();
    for (ResourceQuota quota : objects.list(ResourceQuota.class, namespace)) {
      accounts.add(new Account(quota, Quotas.usage(cluster, quota).total()));
    }
  }

  /** Returns the quota that would refuse a new pod, if any. */
  public Optional<QuotaLimit> refusal(Pod pod) {
    List<QuotaLimit> limits = new ArrayList<>();
    for (Account account : accounts) {
      QuotaUsage used = new QuotaUsage(account.quota);
      used.add(account.used);
      List<Workload> one = alone(pod, claim -> isNew(claim, pod));
      Quotas.addLimits(account.quota, one, usage(account, one), used, limits);
    }
    return limits.stream().filter(limit -> limit.copies() == 0).findFirst();
  }

  /** Counts a new pod, and the claims that are made for it, whatever the quotas say. */
  public void charge(Pod pod) {
    if (accounts.isEmpty()) {
      return;
    }
    List<Workload> one = alone(pod, claim -> isNew(claim, pod));
    for (Account account : accounts) {
      Resources taken = usage(account, one).total();
      account.used = account.used.plus(taken);
      account.peak = account.peak.max(account.used.only(name -> taken.get(name) > 0));
    }
    for (PodVolume volume : pod.spec().volumes()) {
      if (volume instanceof PodVolume.OwnClaim claim) {
        claimsMade.add(claim.claimName(pod.name()));
      }
    }
  }

  /** Stops counting a pod that is gone. A StatefulSet's claims outlast it. */
  public void release(Pod pod) {
    for (Account account : accounts) {
      Resources freed = usage(account, alone(pod, PodVolume.OwnClaim::ephemeral)).total();
      for (String name : freed.names()) {
        account.used =
            account.used.with(name, Math.max(0, account.used.get(name) - freed.get(name)));
      }
    }
  }

  /** Returns the quotas, with what is used of them now. */
  public List<ResourceQuota> quotas() {
    List<ResourceQuota> all = new ArrayList<>();
    for (Account account : accounts) {
      ResourceQuota quota = account.quota;
      all.add(
          new ResourceQuota(
              quota.namespace(), quota.name(), quota.hard(), account.used, quota.scopes()));
    }
    return all;
  }

  /**
   * Returns each quota that charges have exceeded, by name, with the limits that would have
   * sufficed, such as {@code requests.cpu=12}.
   */
  public Map<String, List<String>> exceeded() {
    Map<String, List<String>> needs = new LinkedHashMap<>();
    for (Account account : accounts) {
      for (String name : account.quota.hard().names()) {
        if (account.peak.get(name) > account.quota.hard().get(name)) {
          needs
              .computeIfAbsent(account.quota.name(), unused -> new ArrayList<>())
              .add(Quotas.amount(name, account.peak.get(name)));
        }
      }
    }
    return needs;
  }

  private boolean isNew(PodVolume.OwnClaim claim, Pod pod) {
    String name = claim.claimName(pod.name());
    return claim.ephemeral()
        || (!claimsMade.contains(name)
            && objects.find(VolumeClaim.class, pod.namespace(), name).isEmpty());
  }

  private QuotaUsage usage(Account account, List<Workload> one) {
    QuotaUsage usage = new QuotaUsage(account.quota);
    usage.addNew(one, objects);
    return usage;
  }

  private static List<Workload> alone(Pod pod, Predicate<PodVolume.OwnClaim> counted) {
    List<PodVolume> volumes = new ArrayList<>(pod.spec().volumes());
    boolean fewer =
        volumes.removeIf(each -> each instanceof PodVolume.OwnClaim own && !counted.test(own));
    return List.of(
        Workload.of(
            fewer ? pod.toBuilder().editSpec(spec -> spec.volumes(volumes)).build() : pod, 1));
  }
}
