package dev.headroom.cli.internal.divide;

import dev.headroom.cli.internal.command.Inputs;
import dev.headroom.cli.internal.command.Question;
import dev.headroom.cli.internal.command.SchedulerOptions;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.GangMember;
import dev.headroom.core.Workload;
import dev.headroom.estimator.fleet.Availability;
import dev.headroom.estimator.fleet.Closure;
import dev.headroom.estimator.fleet.Demand;
import dev.headroom.estimator.fleet.EstimateException;
import dev.headroom.estimator.fleet.Fleet;
import dev.headroom.estimator.fleet.Member;
import dev.headroom.predicates.PredicateChecker;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "divide",
    description =
        "Asks each member cluster how many replicas it can take, and splits a workload by the answers.",
    footer =
        "  headroom divide -f examples/web.yaml --strategy dynamic --member east=examples/cluster.yaml"
            + " --member west=examples/karmada-west.yaml")
public final class DivideCommand extends Question {
  @Mixin final MemberOptions members = new MemberOptions();
  @Mixin final DivisionOptions division = new DivisionOptions();
  @Mixin final EstimatorOptions estimators = new EstimatorOptions();
  @Mixin final SchedulerOptions scheduler = new SchedulerOptions();

  @Option(
      names = "--together",
      order = 20,
      description =
          "Divide whole sets of all the workloads, each set within one cluster. Default: one set.")
  boolean together;

  @Option(
      names = "--replicas",
      paramLabel = "N",
      order = 21,
      description = "Divide this many, whatever the manifest says.")
  @Nullable Integer replicas;

  private final Set<String> gangs = new LinkedHashSet<>();

  public DivideCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  protected Set<String> unsimulated() {
    Set<String> all = super.unsimulated();
    all.addAll(gangs);
    return all;
  }

  @Override
  protected String subject() {
    return Words.some(List.copyOf(members.files().keySet()));
  }

  /** A set keeps a gang in one cluster, but an estimator's request has no field for its domain. */
  private void noteGang(Workload workload) {
    GangMember member = GangMember.of(workload.template());
    if (member == null) {
      return;
    }
    if (!member.role().topologyKey().isEmpty()) {
      gangs.add(
          workload.id() + " is in a gang that keeps to one domain, which divide does not simulate");
    } else if (!together && member.minimum() > 1) {
      gangs.add(
          workload.id() + " is in a gang, but is divided pod by pod; --together keeps it whole");
    }
  }

  @Override
  protected Report ask(Progress progress) throws IOException {
    Inputs files = new Inputs(terminal);
    PredicateChecker checker = scheduler.checker(files, warnings::add);
    division.check(members, warnings::add);
    estimators.check(members);
    List<MemberOptions.Loaded> loaded =
        members.read(files, scheduler.choice(), progress, warnings::add);
    loaded.forEach(member -> member.workloads().forEach(this::noteGang));
    int count = loaded.get(0).workloads().size();
    if (count > 1 && !together && division.hasHistory()) {
      throw new UsageException("--previous describes one workload, but -f holds " + count);
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Member> all = new ArrayList<>();
      for (MemberOptions.Loaded member : loaded) {
        all.add(
            estimators.member(member, checker, InstantSource.fixed(scheduler.now), warnings::add));
      }
      progress.show("Asking the clusters");
      Fleet fleet = Fleet.of(all, threads, estimators.timeout);
      List<DivideReport.Part> parts = new ArrayList<>();
      for (int i = 0; i < (together ? 1 : count); i++) {
        parts.add(divide(fleet, loaded, i, parts));
      }
      return new DivideReport(Words.of(division.strategy), together ? "set" : "replica", parts);
    } catch (EstimateException e) {
      throw new IOException("cannot count the unschedulable replicas: " + e.getMessage(), e);
    } finally {
      threads.shutdownNow();
      estimators.disconnect();
    }
  }

  /**
   * Divides one workload, or the set of all. Those divided earlier are assumed to be on their way.
   */
  private DivideReport.Part divide(
      Fleet fleet, List<MemberOptions.Loaded> loaded, int index, List<DivideReport.Part> earlier) {
    List<Workload> written = loaded.get(0).workloads();
    Workload workload = written.get(index);
    Demand demand = together ? Demand.setsOf(written) : Demand.replicasOf(workload);
    Map<String, Closure> closures = new HashMap<>();
    for (MemberOptions.Loaded member : loaded) {
      member.closure().ifPresent(closure -> closures.put(member.name(), closure));
      List<Workload> own = member.workloads();
      List<Workload> assumed = new ArrayList<>(member.assumed());
      for (int i = 0; i < earlier.size(); i++) {
        assumed.add(Workload.of(own.get(i).template(), earlier.get(i).assigned(member.name())));
      }
      demand =
          demand
              .overriddenIn(member.name(), together ? own : List.of(own.get(index)))
              .assuming(member.name(), assumed);
    }
    List<Availability> clusters = fleet.available(demand);
    int wanted = Objects.requireNonNullElse(replicas, together ? 1 : workload.replicas());
    if (together && division.rebalance) {
      throw new UsageException(
          "--rebalance moves single replicas, so it cannot go with --together");
    }
    return new DivideReport.Part(
        together ? Words.some(written.stream().map(Workload::id).toList()) : workload.id(),
        wanted,
        clusters,
        closures,
        division.previous,
        division.divide(fleet, workload, wanted, Availability.counts(clusters), closures));
  }
}
