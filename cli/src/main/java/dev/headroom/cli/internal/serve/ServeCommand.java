package dev.headroom.cli.internal.serve;

import static java.util.Objects.requireNonNull;

import dev.headroom.cli.internal.command.ClusterOptions;
import dev.headroom.cli.internal.command.Inputs;
import dev.headroom.cli.internal.command.PreemptOption;
import dev.headroom.cli.internal.command.SchedulerOptions;
import dev.headroom.cli.internal.report.Escape;
import dev.headroom.cli.internal.terminal.ExitStatus;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Cluster;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.ClusterWatch;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.kubernetes.LiveCluster;
import dev.headroom.kubernetes.VersionChoice;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.service.EstimatorServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description =
        "Serves one cluster's capacity over gRPC, in place of karmada-scheduler-estimator, whose flags it takes.",
    footer = "  headroom serve --cluster-name member1 --kubeconfig member1.kubeconfig")
public final class ServeCommand implements Callable<Integer> {
  private static final Duration BETWEEN_REMINDERS = Duration.ofSeconds(30);
  private static final List<String> LIVE_ONLY = List.of("--kubeconfig", "--context", "--master");

  private final Terminal terminal;

  @Spec @Nullable CommandSpec spec;
  @Mixin final ClusterOptions source = new ClusterOptions();
  @Mixin final ServerOptions server = new ServerOptions();

  @Mixin final PreemptOption preempt = new PreemptOption();
  @Mixin final LogOptions logging = new LogOptions();
  @Mixin final InertOptions inert = new InertOptions();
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

  public ServeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (clusterName.isEmpty()) {
      throw new UsageException("--cluster-name must not be empty");
    }
    server.check();
    try (ServerLog log = logging.open(terminal.err())) {
      idleFlags().forEach(log::warn);
      serve(log);
    }
    return ExitStatus.ANSWERED;
  }

  private void serve(ServerLog log) throws IOException {
    Inputs files = new Inputs(terminal);
    InstantSource clock =
        isGiven("--now") ? InstantSource.fixed(scheduler.now) : InstantSource.system();
    PredicateChecker checker = preempt.applyTo(scheduler.checker(files, clock, log::warn));
    VersionChoice choice = scheduler.choice(gates().ofScheduler());
    boolean live = source.paths.isEmpty();
    ClusterMirror mirror = live ? new ClusterMirror() : read(files, choice, log);
    AccurateEstimator estimator = gates().applyTo(AccurateEstimator.of(mirror, checker, clock));
    EstimatorServer.Builder builder =
        EstimatorServer.builder(clusterName, estimator).admittingBy(mirror::objects);
    try (StopSignal signal = new StopSignal();
        LiveCluster cluster = live ? connect() : null;
        ClusterWatch watch = cluster == null ? null : ClusterWatch.start(cluster, mirror, choice);
        EstimatorServer running =
            server.start(watch == null ? builder : builder.reportingOn(watch::status), log::warn)) {
      running.healthPort().ifPresent(port -> log.say("Probes on port " + port));
      running.metricsPort().ifPresent(port -> log.say("Metrics on port " + port));
      while (watch != null && !watch.awaitSync(BETWEEN_REMINDERS)) {
        log.say("Still reading the cluster");
      }
      estimator.warnings().forEach(log::warn);
      announce("Serving " + clusterName + " on port " + running.open(), log);
      signal.await();
      log.say("Stopping");
    } catch (InterruptedException stopped) {
      // That is how a signal ends the wait for the cluster.
      log.say("Stopped before the cluster was read");
    }
  }

  /** A script that asks for any port finds it in this line, so it stays plain beside JSON logs. */
  private void announce(String line, ServerLog log) {
    log.say(line);
    if (server.port == 0 && logging.isJson()) {
      new PrintWriter(terminal.out(), true, StandardCharsets.UTF_8).println(Escape.visible(line));
    }
  }

  /** Returns a warning for each flag that was given and changes nothing. */
  private List<String> idleFlags() {
    List<String> warnings = new ArrayList<>(InertOptions.warnings(parsed().originalArgs()));
    warnings.addAll(gates().warnings());
    LIVE_ONLY.stream()
        .filter(flag -> isGiven(flag) && !source.paths.isEmpty())
        .forEach(flag -> warnings.add(flag + " has no effect beside --cluster"));
    if (isGiven("--namespace")) {
      warnings.add("--namespace has no effect here, since each request names its own");
    }
    return warnings;
  }

  private FeatureGates gates() {
    return new FeatureGates(scheduler.gates.parse());
  }

  private boolean isGiven(String flag) {
    return parsed().hasMatchedOption(flag);
  }

  private ParseResult parsed() {
    return requireNonNull(spec).commandLine().getParseResult();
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

  private ClusterMirror read(Inputs files, VersionChoice choice, ServerLog log) {
    Cluster cluster = KubernetesReader.readCluster(files.of(source.paths), choice);
    cluster.warnings().forEach(log::warn);
    return ClusterMirror.of(cluster);
  }
}
