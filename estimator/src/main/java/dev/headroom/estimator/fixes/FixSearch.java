package dev.headroom.estimator.fixes;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.fixes.Advice.Cause;
import dev.headroom.estimator.fixes.Trials.Proof;
import dev.headroom.estimator.fixes.Trials.Setting;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The search for one pod. It drafts a fix for the nearest node of each story, and keeps what the
 * scheduler proves: first the fixes of one kind of step and, only if there is none, combinations.
 */
final class FixSearch {
  private static final int NEAREST = 3;
  private static final int STORIES = 24;
  private static final int NODES_TO_CLEAR = 12;
  private static final int MAX_STEPS = 8;
  private static final int OF_ONE_KIND = 2;
  private static final int MAX_FIXES = 6;

  /** What no moving of pods changes. */
  private static final Set<Cause> OF_THE_NODE =
      EnumSet.of(Cause.CORDON, Cause.TAINT, Cause.NODE_SELECTOR, Cause.POD_AFFINITY);

  /** A draft for a node, and what pods must still leave for. */
  private record Repair(Draft draft, List<Hindrance> left) {}

  private final Applicant applicant;
  private final Pod pod;
  private final Trials trials;
  private final Simulation simulation;
  private final NodeMarket market;
  private final Moves moves;
  private final List<Advice.NearNode> nearest = new ArrayList<>();
  private final List<Proof> proofs = new ArrayList<>();
  private boolean cutShort;

  FixSearch(Applicant applicant, Trials trials, NodeMarket market, Moves moves) {
    this.applicant = applicant;
    this.pod = applicant.pod();
    this.trials = trials;
    this.simulation = trials.simulation();
    this.market = market;
    this.moves = moves;
  }

  void run() {
    if (!isLate()) {
      List<Prospect> ranked = Prospect.rank(simulation, pod, trials.staying());
      List<Prospect> stories = Prospect.firstOfEach(ranked, 1);
      noteNearest(stories);
      findSingles(ranked, stories);
      if (proofs.stream()
          .noneMatch(each -> each.refusal().isEmpty() && each.draft().kinds().size() == 1)) {
        findCombinations(ranked, stories);
      }
    }
    cutShort = simulation.deadline().ranOut();
  }

  private boolean isLate() {
    return simulation.deadline().isSpent();
  }

  private void noteNearest(List<Prospect> stories) {
    Diagnosis diagnosis = new Diagnosis(simulation, pod);
    for (Prospect each : stories.subList(0, Math.min(NEAREST, stories.size()))) {
      NodeState node = simulation.at(each.slot());
      nearest.add(
          new Advice.NearNode(
              node.name(), diagnosis.hindrances(node).stream().map(Hindrance::lack).toList()));
    }
  }

  private void findSingles(List<Prospect> ranked, List<Prospect> stories) {
    market.waitFor(applicant).ifPresent(proofs::add);
    edit(stories.stream().filter(each -> isOfOneKind(each.story().causes())).toList());
    if (applicant.isGang()) {
      pod.spec().requests().names().forEach(this::shrinkGang);
    }
    clear(ranked.stream().filter(FixSearch::mayYield).toList(), true);
    preempt(Draft.of(pod));
    market.buy(applicant).or(() -> market.beyondLimits(applicant)).ifPresent(proofs::add);
  }

  private static boolean isOfOneKind(Set<Cause> causes) {
    // A cordon comes with a taint.
    return causes.size() == 1
        || causes.equals(EnumSet.of(Cause.CORDON, Cause.TAINT))
        || EnumSet.of(
                Cause.NODE_SELECTOR, Cause.POD_AFFINITY, Cause.POD_ANTI_AFFINITY, Cause.SPREAD)
            .containsAll(causes);
  }

  private static boolean mayYield(Prospect prospect) {
    return !prospect.story().tooSmall()
        && Collections.disjoint(prospect.story().causes(), OF_THE_NODE);
  }

  private void findCombinations(List<Prospect> ranked, List<Prospect> stories) {
    edit(stories);
    List<Prospect> crowded =
        Prospect.firstOfEach(ranked, OF_ONE_KIND).stream().filter(each -> !mayYield(each)).toList();
    clear(crowded, true);
    clear(stories, false);
    Set<Pod> tried = new HashSet<>(List.of(pod));
    for (Prospect each : crowded.subList(0, Math.min(NODES_TO_CLEAR, crowded.size()))) {
      repair(each.slot(), true)
          .filter(repair -> !repair.left.isEmpty() && tried.add(repair.draft.pod()))
          .map(Repair::draft)
          .filter(draft -> !draft.uncordons())
          .ifPresent(this::preempt);
    }
    proofs.addAll(market.buyWith(applicant, this::edits));
  }

  /** Tries to change the pod to suit each of some nodes. */
  private void edit(List<Prospect> stories) {
    for (Prospect each : stories.subList(0, Math.min(STORIES, stories.size()))) {
      edits(each.slot())
          .filter(draft -> !applicant.isGang() || !draft.uncordons())
          .flatMap(
              draft ->
                  trials.prove(
                      applicant,
                      draft,
                      applicant.isGang() ? Setting.on(trials.staying()) : Setting.on(each.slot())))
          .ifPresent(proofs::add);
    }
  }

  private Optional<Draft> edits(int slot) {
    return repair(slot, false).filter(repair -> repair.left.isEmpty()).map(Repair::draft);
  }

  /**
   * Lifts a node's hindrances one at a time, since a remedy can change the others: a toleration
   * adds domains to a spread constraint. It leaves those that only the leaving of pods can lift.
   *
   * @param sparesPod whether to leave all that the leaving of pods might lift
   */
  private Optional<Repair> repair(int slot, boolean sparesPod) {
    Draft draft = Draft.of(pod);
    try (Fork unused = simulation.snapshot().openFork()) {
      while (draft.steps().size() <= MAX_STEPS && !isLate()) {
        List<Hindrance> all =
            new Diagnosis(simulation, draft.pod()).hindrances(simulation.at(slot));
        List<Hindrance> own =
            all.stream()
                .filter(each -> !each.yields() || !(sparesPod || each.remedies().isEmpty()))
                .toList();
        if (own.isEmpty()) {
          return Optional.of(new Repair(draft, all));
        }
        if (own.stream().anyMatch(each -> each.remedies().isEmpty())) {
          break;
        }
        Draft remedy = admitted(own.get(0).remedies());
        if (remedy.uncordons()) {
          simulation.snapshot().updateNode(NodeRules.uncordoned(simulation.at(slot).node()));
        }
        draft = draft.then(remedy);
      }
    }
    return Optional.empty();
  }

  /** Returns the first way that is admitted or, so that its refusal is told, the first of all. */
  private Draft admitted(List<Draft> ways) {
    return ways.stream()
        .filter(each -> ways.size() == 1 || trials.admissions().accepts(applicant, each.pod()))
        .findFirst()
        .orElse(ways.get(0));
  }

  /** A gang needs room on many nodes, so no one node tells how far to cut: this bisects. */
  private void shrinkGang(String resource) {
    long unit = Requests.unit(resource);
    long low = (Requests.least(pod.spec(), resource) - 1) / unit + 1;
    long high = (pod.spec().requests().get(resource) - 1) / unit;
    Optional<Proof> best = Optional.empty();
    for (long tried = low; low <= high; tried = low + (high - low + 1) / 2) {
      List<Draft> ways = Requests.lowered(pod, resource, tried * unit);
      Optional<Proof> proof =
          ways.isEmpty()
              ? Optional.empty()
              : trials.prove(applicant, admitted(ways), Setting.on(trials.staying()));
      if (proof.isPresent()) {
        best = proof;
        low = tried + 1;
      } else {
        high = tried - 1;
      }
    }
    best.ifPresent(proofs::add);
  }

  /** Tries to move pods off each of the first of some nodes, until one move is enough. */
  private void clear(List<Prospect> prospects, boolean sparesPod) {
    int tries = applicant.isGang() ? 0 : Math.min(NODES_TO_CLEAR, prospects.size());
    for (Prospect each : prospects.subList(0, tries)) {
      Optional<Proof> proof =
          repair(each.slot(), sparesPod)
              .filter(repair -> !repair.left.isEmpty() && !repair.draft.uncordons())
              .flatMap(repair -> clear(each.slot(), repair));
      proof.ifPresent(proofs::add);
      if (proof.isPresent() && proof.get().fix().moves().size() == 1) {
        return;
      }
    }
  }

  private Optional<Proof> clear(int slot, Repair repair) {
    List<Pod> blockers = repair.left.stream().flatMap(each -> each.blockers().stream()).toList();
    List<Placement> found = moves.clear(slot, repair.draft.pod(), blockers);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    String text =
        "move "
            + Phrases.some(
                found.stream().map(move -> move.pod().id() + " to " + move.node()).toList());
    return trials.prove(
        applicant,
        repair.draft.then(Fix.Kind.MOVE_PODS, text, Draft.MOVE * found.size()),
        new Setting(new int[] {slot}, found, Map.of(), false));
  }

  private Optional<Proof> preempting(Draft draft) {
    // A pod that names its node never meets the scheduler.
    return pod.nodeName().isEmpty()
        ? trials.prove(applicant, draft, new Setting(trials.staying(), List.of(), Map.of(), true))
        : Optional.empty();
  }

  /** Tries the pod's own priority, and then higher ones. A lone pod as it is needs no telling. */
  private void preempt(Draft draft) {
    Optional<Proof> proof = preempting(draft);
    if (proof.isEmpty()) {
      promote(draft);
    } else if (!proof.get().fix().preemptions().isEmpty()
        && (applicant.isGang() || !draft.steps().isEmpty())) {
      String text = "let the scheduler preempt" + (applicant.isGang() ? " for the gang" : "");
      proofs.add(proof.get().then(Fix.Kind.PREEMPT, text, Draft.PRIORITY));
    }
  }

  /** Finds the lowest priority class that is enough, and admitted. */
  private void promote(Draft draft) {
    for (Draft promotion : trials.admissions().promotions(applicant, draft.pod())) {
      Optional<Proof> proof = preempting(draft.then(promotion));
      proof.ifPresent(proofs::add);
      if (proof.isPresent() && proof.get().refusal().isEmpty()) {
        return;
      }
    }
  }

  Advice advice() {
    List<Proof> proved =
        smallest(proofs.stream().filter(each -> each.refusal().isEmpty()).toList());
    Set<Set<Fix.Kind>> told = new HashSet<>();
    proved.forEach(each -> told.add(each.draft().kinds()));
    List<String> dismissed =
        smallest(proofs.stream().filter(each -> each.refusal().isPresent()).toList()).stream()
            .filter(each -> told.add(each.draft().kinds()))
            .map(each -> Phrases.of(each.fix().steps()) + ": " + each.refusal().orElseThrow())
            .toList();
    return new Advice(
        pod,
        trials.leavingNodesFor(pod),
        applicant.exists()
            ? Optional.empty()
            : trials.admissions().quota(applicant, applicant.members()),
        nearest,
        proved.stream().map(Proof::fix).toList(),
        dismissed,
        cutShort ? Optional.of(StopReason.TIME_LIMIT) : Optional.empty());
  }

  /** Keeps those with the fewest kinds of step, and of those that touch the same, the lightest. */
  private static List<Proof> smallest(List<Proof> all) {
    int fewest = all.stream().mapToInt(each -> each.draft().kinds().size()).min().orElse(0);
    List<Set<String>> touched = new ArrayList<>();
    Map<Set<Fix.Kind>, Integer> counts = new HashMap<>();
    List<Proof> kept = new ArrayList<>();
    for (Proof each :
        all.stream().sorted(Comparator.comparingDouble(proof -> proof.draft().weight())).toList()) {
      Set<Fix.Kind> kinds = each.draft().kinds();
      Set<String> own = touchedBy(each.fix());
      if (kinds.size() == fewest
          && kept.size() < MAX_FIXES
          && touched.stream().noneMatch(own::containsAll)
          && counts.merge(kinds, 1, Integer::sum) <= OF_ONE_KIND) {
        touched.add(own);
        kept.add(each);
      }
    }
    return kept;
  }

  private static Set<String> touchedBy(Fix fix) {
    Set<String> touched = new HashSet<>();
    for (Fix.Step step : fix.steps()) {
      touched.add(step.kind().name());
      for (Fix.Edit edit : step.edits()) {
        touched.add(edit.field() + (step.kind() == Fix.Kind.TOLERATE ? edit.value() : ""));
      }
    }
    return touched;
  }
}
