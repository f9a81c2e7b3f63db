package dev.headroom.cli.internal.serve;

import dev.headroom.cli.internal.capacity.SurveyOptions;
import dev.headroom.cli.internal.command.Address;
import dev.headroom.cli.internal.command.Inputs;
import dev.headroom.cli.internal.command.SchedulerOptions;
import dev.headroom.cli.internal.terminal.ExitStatus;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.capacity.CapacityReport;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.ClusterWatch;
import dev.headroom.kubernetes.LiveCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.service.CapacityMonitor;
import dev.headroom.snapshot.NodeInfo;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "monitor",
    description = "Watches a live cluster, and serves its report as Prometheus gauges.",
    footer = "  headroom monitor --listen 127.0.0.1:8080 --interval 1m")
public final class MonitorCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Spec @Nullable CommandSpec spec;
  @Mixin final SurveyOptions options = new SurveyOptions();
  @Mixin final SchedulerOptions scheduler = new SchedulerOptions();

  @Option(
      names = "--listen",
      paramLabel = "[HOST]:PORT",
      order = 1,
      description =
          "For /metrics, /healthz and /readyz. :PORT is every address. Default: 127.0.0.1:8080.")
  String listen = "127.0.0.1:8080";

  @Option(
      names = "--interval",
      paramLabel = "DURATION",
      order = 2,
      description = "The pause between reports. Default: 1m.")
  Duration interval = Duration.ofMinutes(1);

  @Option(names = "--kubeconfig", paramLabel = "FILE", order = 800, description = "As in kubectl.")
  @Nullable Path kubeconfig;

  @Option(names = "--context", paramLabel = "NAME", order = 801, description = "As in kubectl.")
  @Nullable String context;

  /** The last report's warnings, so that each is logged once while it holds. */
  private Set<String> said = Set.of();

  public MonitorCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (interval.isNegative() || interval.isZero()) {
      throw new UsageException("--interval must be more than 0");
    }
    if (Objects.requireNonNull(spec).commandLine().getParseResult().hasMatchedOption("--now")) {
      throw new UsageException("--now does not go with monitor, which follows the clock");
    }
    InetSocketAddress address = Address.parse("--listen", listen).toListenOn("0.0.0.0");
    InstantSource clock = InstantSource.system();
    Inputs files = new Inputs(terminal);
    options.keep(files);
    ClusterMirror mirror = new ClusterMirror();
    try (ServerLog log = new ServerLog(terminal.err(), false)) {
      PredicateChecker checker = scheduler.checker(files, clock, log::warn);
      try (StopSignal signal = new StopSignal();
          LiveCluster live = LiveCluster.connect(kubeconfig, context);
          ClusterWatch watch = ClusterWatch.startWithAllKinds(live, mirror, scheduler.choice());
          CapacityMonitor monitor =
              CapacityMonitor.start(
                  address,
                  () -> survey(mirror.branch(checker), watch.status(), checker, files, log),
                  watch::status,
                  interval,
                  clock)) {
        log.say("Gauges on port " + monitor.port());
        signal.await();
        log.say("Stopping");
      }
    }
    return ExitStatus.ANSWERED;
  }

  private CapacityReport survey(
      Headroom branch,
      ClusterWatch.Status status,
      PredicateChecker checker,
      Inputs files,
      ServerLog log) {
    List<String> warnings = new ArrayList<>(checker.warnings(branch.snapshot()));
    CapacityReport report =
        options.survey(
            listed(branch), checker, files, InstantSource.system().instant(), warnings::add);
    warnings.stream().distinct().filter(each -> !said.contains(each)).forEach(log::warn);
    said = new HashSet<>(warnings);
    List<String> missing = new ArrayList<>(scheduler.unsimulated());
    status.refusedKinds().forEach(kind -> missing.add("the server refuses " + kind));
    if (status.undecodableObjects() > 0) {
      missing.add(status.undecodableObjects() + " objects could not be fully decoded");
    }
    return report.withUnsimulated(missing);
  }

  /** Returns a state in the order of a listing, so that its gauges are those of {@code report}. */
  private static Cluster listed(Headroom branch) {
    List<Node> nodes = new ArrayList<>();
    List<Pod> pods = new ArrayList<>(branch.pendingPods());
    for (NodeInfo each : branch.snapshot().nodes()) {
      nodes.add(each.node());
      pods.addAll(each.pods());
    }
    nodes.sort(Comparator.comparing(Node::name));
    pods.sort(Comparator.comparing(Pod::namespace).thenComparing(Pod::name));
    return new Cluster(nodes, pods, branch.snapshot().objects(), List.of());
  }
}
