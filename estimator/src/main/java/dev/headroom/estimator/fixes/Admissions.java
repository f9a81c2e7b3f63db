package dev.headroom.estimator.fixes;

import dev.headroom.core.Controller;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.UpdateStrategy;
import dev.headroom.estimator.quota.QuotaLedger;
import dev.headroom.estimator.quota.QuotaLimit;
import dev.headroom.snapshot.ClusterView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Says whether the API server would create an applicant's pods, by its policy and its quotas. */
record Admissions(ClusterView cluster, AdmissionPolicy policy) {

  /** Returns the members as they would be stored once the pod has changed. */
  List<Pod> admit(Applicant applicant, Pod changed, Consumer<String> refused) {
    if (applicant.exists() && changed.equals(applicant.pod())) {
      return applicant.members();
    }
    // A changed pod is a new one, for which no node holds room.
    Pod fresh = applicant.exists() ? changed.replacement() : changed;
    List<Pod> members = applicant.with(policy.admit(applicant.pod(), fresh, refused));
    quota(applicant, members)
        .ifPresent(
            limit ->
                refused.accept(
                    limit.reason()
                        + (applicant.exists() && surges(applicant.pod())
                            ? "; a rolling update makes the new pod before it deletes the old"
                            : "")));
    return members;
  }

  boolean accepts(Applicant applicant, Pod changed) {
    List<String> refusals = new ArrayList<>();
    policy.admit(applicant.pod(), changed, refusals::add);
    return refusals.isEmpty();
  }

  /** Returns the quota that refuses some pods in place of the applicant's. */
  Optional<QuotaLimit> quota(Applicant applicant, List<Pod> members) {
    String namespace = applicant.pod().namespace();
    List<ResourceQuota> quotas = cluster.objects().list(ResourceQuota.class, namespace);
    if (quotas.isEmpty()) {
      return Optional.empty();
    }
    QuotaLedger ledger = new QuotaLedger(cluster, namespace);
    // A quota without a status is counted from the snapshot, which has no pending pods.
    if (applicant.exists()
        && !surges(applicant.pod())
        && quotas.stream().allMatch(quota -> quota.used() != null)) {
      applicant.members().forEach(ledger::release);
    }
    for (Pod member : members) {
      Optional<QuotaLimit> refusal = ledger.refusal(member);
      if (refusal.isPresent()) {
        return refusal;
      }
      ledger.charge(member);
    }
    return Optional.empty();
  }

  private boolean surges(Pod pod) {
    Owner workload = Controller.workloadOf(pod, cluster.objects());
    return workload != null
        && workload.kind().equals(Controller.DEPLOYMENT)
        && Controller.find(cluster.objects(), pod.namespace(), workload)
            .map(each -> each.strategy().type() == UpdateStrategy.Type.ROLLING_UPDATE)
            .orElse(true);
  }

  /** Returns the pod under each class that lets it preempt more than it can now, lowest first. */
  List<Draft> promotions(Applicant applicant, Pod pod) {
    List<Draft> all = new ArrayList<>();
    for (String name : policy.priorityClasses()) {
      Pod named = pod.toBuilder().editSpec(spec -> spec.priorityClassName(name)).build();
      PodSpec admitted = policy.admit(applicant.pod(), named, unused -> {}).spec();
      int least = pod.spec().preempts() ? 1 : 0;
      if (admitted.preempts() && (long) admitted.priority() - pod.spec().priority() >= least) {
        // The API server fills these two in, and refuses values that are not the class's.
        List<Fix.Edit> edits =
            List.of(
                new Fix.Edit("priorityClassName", Phrases.quoted(name)),
                new Fix.Edit("priority", null),
                new Fix.Edit("preemptionPolicy", null));
        String text = "set priorityClassName to %s (%s)".formatted(name, admitted.priority());
        all.add(
            new Draft(
                named,
                List.of(new Fix.Step(Fix.Kind.RAISE_PRIORITY, text, edits)),
                Draft.PRIORITY));
      }
    }
    return all;
  }
}
