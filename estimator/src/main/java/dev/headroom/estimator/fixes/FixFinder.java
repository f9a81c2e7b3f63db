package dev.headroom.estimator.fixes;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds what the nearest nodes lack for pods that have no place, and the smallest fixes. Each pod
 * is taken alone, or with its gang. The search is bounded: each fix works, but one can be missed.
 *
 * <p>Immutable and thread-safe; the snapshot stays as it was. A call costs one pass over the
 * cluster's pods, and O(nodes × log nodes) for each pod that has no place.
 */
public final class FixFinder {
  private final PredicateChecker checker;
  private final Limits limits;
  private final AdmissionPolicy admission;

  /** Makes a finder whose fixes pass a checker's filters, a policy and the cluster's quotas. */
  public FixFinder(PredicateChecker checker, Limits limits, AdmissionPolicy admission) {
    this.checker = checker;
    this.limits = limits;
    this.admission = admission;
  }

  /**
   * Returns the advice for each of some pods, in their order.
   *
   * @param pods pending pods, which quotas count already, or templates of the context's workloads
   * @param context the pods and workloads among which gangs have their members, and the groups,
   *     cluster limits and time by which nodes may be added
   */
  public List<Advice> advise(ClusterSnapshot snapshot, List<Pod> pods, ScaleUpRequest context) {
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      Trials trials = new Trials(simulation, admission);
      List<Applicant> applicants = Applicant.all(pods, context);
      List<Applicant> blocked = applicants.stream().filter(each -> !trials.fits(each)).toList();
      NodeMarket market = new NodeMarket(trials, context, blocked);
      Moves moves = new Moves(simulation, trials.staying(), context.now());
      Set<Applicant> searched = new HashSet<>(blocked);
      List<Advice> all = new ArrayList<>();
      for (Applicant applicant : applicants) {
        FixSearch search = new FixSearch(applicant, trials, market, moves);
        if (searched.contains(applicant)) {
          search.run();
        }
        all.add(search.advice());
      }
      return all;
    }
  }
}
