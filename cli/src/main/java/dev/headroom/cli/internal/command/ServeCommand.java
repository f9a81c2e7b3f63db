package dev.headroom.cli.internal.command;

import static java.util.Objects.requireNonNull;

import dev.headroom.cli.internal.ExitStatus;
import dev.headroom.cli.internal.Terminal;
import dev.headroom.cli.internal.UsageException;
import dev.headroom.cli.internal.report.Escape;
import dev.headroom.core.Cluster;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.ClusterWatch;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.kubernetes.LiveCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.service.EstimatorServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description =
        "Serves one cluster's capacity over gRPC, in place of karmada-scheduler-estimator, whose flags it takes.",
    footer = "  headroom serve --cluster-name member1 --kubeconfig member1.kubeconfig")
final class ServeCommand implements Callable<Integer> {
  private static final Duration BETWEEN_REMINDERS = Duration.ofSeconds(30);

  private final Terminal terminal;

  @Spec @Nullable CommandSpec spec;
  @Mixin final ClusterOptions source = new ClusterOptions();
  @Mixin final ServerOptions server = new ServerOptions();
  @Mixin final SchedulerOptions scheduler = new SchedulerOptions();

  @Option(
      names = "--cluster-name",
      paramLabel = "NAME",
      required = true,
      order = 0,
      description = "The member's name in Karmada. Requests for any other are refused.")
  String clusterName = "";

  @Option(
      names = "--master",
      paramLabel = "URL",
      order = 803,
      description = "The API server's address, in place of the kubeconfig's.")
  String master = "";

  @Option(
      names = "--feature-gates",
      paramLabel = "GATE=BOOL",
      split = ",",
      order = 30,
      description =
          "ResourceQuotaEstimate and SchedulingOvercommitProtection are on unless set to false here.")
  Map<String, Boolean> gates = new LinkedHashMap<>();

  @Option(
      names = {
        "--kube-api-qps",
        "--kube-api-burst",
        "--logging-format",
        "--profiling-bind-address",
        "-v",
        "--v"
      },
      paramLabel = "VALUE",
      hidden = true)
  List<String> karmadaOnly = new ArrayList<>();

  @Option(
      names = {"--enable-pprof", "--logtostderr"},
      hidden = true)
  boolean karmadaOnlySwitch;

  ServeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (clusterName.isEmpty()) {
      throw new UsageException("--cluster-name must not be empty");
    }
    Inputs files = new Inputs(terminal);
    boolean timeStands =
        requireNonNull(spec).commandLine().getParseResult().hasMatchedOption("--now");
    InstantSource clock = timeStands ? InstantSource.fixed(scheduler.now) : InstantSource.system();
    PredicateChecker checker = scheduler.checker(files, clock, this::warn);
    server.check();
    boolean live = source.paths.isEmpty();
    ClusterMirror mirror = live ? new ClusterMirror() : read(files);
    AccurateEstimator estimator = gated(AccurateEstimator.of(mirror, checker, clock));
    try (StopSignal signal = new StopSignal();
        LiveCluster cluster = live ? connect() : null;
        ClusterWatch watch = cluster == null ? null : ClusterWatch.start(cluster, mirror);
        EstimatorServer running =
            server.start(
                EstimatorServer.builder(clusterName, estimator).admittingBy(mirror::objects),
                this::warn)) {
      running.healthPort().ifPresent(port -> say("Probes on port " + port));
      running.metricsPort().ifPresent(port -> say("Metrics on port " + port));
      while (watch != null && !watch.awaitSync(BETWEEN_REMINDERS)) {
        say("Still reading the cluster");
      }
      estimator.warnings().forEach(this::warn);
      say("Serving " + clusterName + " on port " + running.open());
      signal.await();
      say("Stopping");
    } catch (InterruptedException stopped) {
      // That is how a signal ends the wait for the cluster.
      say("Stopped before the cluster was read");
    }
    return ExitStatus.ANSWERED;
  }

  private LiveCluster connect() {
    Path kubeconfig =
        source.kubeconfig == null || source.kubeconfig.toString().isEmpty()
            ? null
            : source.kubeconfig;
    return master.isEmpty()
        ? LiveCluster.connect(kubeconfig, source.context)
        : LiveCluster.connectTo(
            URI.create(master.contains("://") ? master : "https://" + master),
            kubeconfig,
            source.context);
  }

  private ClusterMirror read(Inputs files) {
    Cluster cluster = KubernetesReader.readCluster(files.of(source.paths));
    cluster.warnings().forEach(this::warn);
    return ClusterMirror.of(cluster);
  }

  private AccurateEstimator gated(AccurateEstimator full) {
    AccurateEstimator estimator = isOn("ResourceQuotaEstimate") ? full : full.ignoringQuotas();
    return isOn("SchedulingOvercommitProtection") ? estimator : estimator.ignoringAssumed();
  }

  private boolean isOn(String gate) {
    return gates.getOrDefault(gate, gates.getOrDefault("AllAlpha", true));
  }

  private void warn(String warning) {
    say("Warning: " + warning);
  }

  private void say(String line) {
    terminal.err().println(Escape.visible(line));
  }
}
