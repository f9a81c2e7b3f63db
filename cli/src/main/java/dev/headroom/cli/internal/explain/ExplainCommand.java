package dev.headroom.cli.internal.explain;

import static java.util.Objects.requireNonNull;

import dev.headroom.cli.internal.command.ClusterQuestion;
import dev.headroom.cli.internal.command.GroupOptions;
import dev.headroom.cli.internal.command.LimitOptions;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.core.GangMember;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.fixes.Advice;
import dev.headroom.estimator.fixes.FixFinder;
import dev.headroom.estimator.gangs.GangEstimator;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.kubernetes.ClusterAdmission;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "explain",
    description = "Why does no node take a pod, and what is the smallest fix?",
    footer = {
      "  headroom explain --cluster examples/cluster.yaml shop/reindex-0",
      "  headroom explain --cluster examples/cluster.yaml -f examples/launch.yaml"
    })
public final class ExplainCommand extends ClusterQuestion {
  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      order = 0,
      description = "Workloads: a file, a folder or -. Repeatable. Default: the pending pods.")
  List<Path> workloads = new ArrayList<>();

  @Mixin final PodNames named = new PodNames();
  @Mixin final GroupOptions groups = new GroupOptions();
  @Mixin final LimitOptions work = new LimitOptions();

  public ExplainCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  protected Report ask(Progress progress) throws IOException {
    Subject subject = load(workloads, progress);
    List<Pod> pending = subject.cluster().pendingPods();
    List<Asked> asked = choose(subject, pending);
    asked.forEach(each -> warnings.addAll(subject.checker().warnings(each.pod())));
    List<Workload> added = new ArrayList<>(subject.workloads());
    asked.stream().map(Asked::workload).filter(Objects::nonNull).forEach(added::add);
    List<Kind> kinds = kinds(subject, asked, pending, added, progress);

    progress.show("Looking for fixes");
    ScaleUpRequest context =
        ScaleUpRequest.builder()
            .pods(pending)
            .workloads(added)
            .groups(
                groups.isGiven()
                    ? groups.toGrow(subject.cluster(), added, files, warnings::add)
                    : groups.forAdvice(subject.cluster(), added, files))
            .now(scheduler.now)
            .build();
    FixFinder finder =
        new FixFinder(
            subject.checker(), work.limits(), new ClusterAdmission(subject.cluster().objects()));
    ReplicaEstimator counter = new ReplicaEstimator(subject.checker(), work.limits());
    Map<Pod, Finding> findings = new HashMap<>();
    for (List<Kind> some : by(kinds, kind -> kind.first().snapshot())) {
      List<Pod> firsts = some.stream().map(kind -> kind.first().pod()).toList();
      List<Advice> advice = finder.advise(some.get(0).first().snapshot(), firsts, context);
      for (int i = 0; i < some.size(); i++) {
        Finding finding = new Finding(some.get(i), advice.get(i), counter);
        some.get(i).pods().forEach(pod -> findings.put(pod, finding));
      }
    }
    String scope = named.names.isEmpty() && isNamespaceGiven() ? " in " + namespace() : "";
    return new ExplainReport(
        asked.stream().map(Asked::pod).toList(), findings, subject, scope, all, money());
  }

  private List<Asked> choose(Subject subject, List<Pod> pending) {
    if (!named.names.isEmpty()) {
      return named.resolve(subject, namespace());
    }
    Stream<Pod> pods =
        workloads.isEmpty()
            ? pending.stream()
                .filter(pod -> !isNamespaceGiven() || pod.namespace().equals(namespace()))
            : subject.workloads().stream().map(Workload::template);
    return pods.map(pod -> new Asked(pod, subject.snapshot(), null, null)).toList();
  }

  /** Asks the nodes about one of each set of like pods, for as long as there is time. */
  private List<Kind> kinds(
      Subject subject,
      List<Asked> asked,
      List<Pod> pending,
      List<Workload> added,
      Progress progress) {
    GangEstimator gangs = new GangEstimator(subject.checker(), Limits.DEFAULT);
    Map<Pod, Map<String, Integer>> heldBack = new HashMap<>();
    if (asked.stream().anyMatch(each -> GangMember.of(each.pod()) != null)) {
      heldBack.putAll(gangs.refused(subject.snapshot(), pending));
      heldBack.putAll(gangs.refusedWorkloads(subject.snapshot(), added));
    }
    Instant end = work.limits().deadline().orElse(Instant.MAX);
    List<Kind> kinds = new ArrayList<>();
    int done = 0;
    for (List<Asked> some : by(asked, Asked::snapshot)) {
      Map<Pod, Asked> byPod = new HashMap<>();
      some.forEach(each -> byPod.put(each.pod(), each));
      List<Pod> pods = some.stream().map(Asked::pod).toList();
      for (List<Pod> alike : subject.checker().groupAlike(some.get(0).snapshot(), pods)) {
        if (!kinds.isEmpty() && work.limits().clock().instant().isAfter(end)) {
          return kinds;
        }
        progress.show("Explaining pods", done, asked.size());
        done += alike.size();
        List<Asked> same = alike.stream().map(pod -> requireNonNull(byPod.get(pod))).toList();
        Kind kind = Kind.of(same.get(0), subject.checker());
        for (List<Asked> ofOne : by(same, each -> Refusals.workloadOf(each.pod()))) {
          kinds.add(kind.forPods(ofOne, heldBack.get(ofOne.get(0).pod())));
        }
      }
    }
    return kinds;
  }

  private static <T> Collection<List<T>> by(List<T> items, Function<T, Object> key) {
    return items.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .values();
  }
}
