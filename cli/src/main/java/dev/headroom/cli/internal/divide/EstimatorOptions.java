package dev.headroom.cli.internal.divide;

import dev.headroom.cli.internal.command.Address;
import dev.headroom.cli.internal.command.InputOptions;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Workload;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.CapacityEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.estimator.fleet.Member;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.service.RemoteEstimator;
import dev.headroom.service.Tls;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which accurate estimator answers for each member: this process, a server, or none. */
final class EstimatorOptions implements InputOptions {
  @Option(
      names = "--estimator",
      arity = "1..*",
      paramLabel = "NAME=HOST:PORT",
      order = 2,
      description = "Ask this server for a member's accurate answer. Repeatable.")
  Map<String, String> servers = new LinkedHashMap<>();

  @Option(names = "--no-accurate", order = 50, description = "Use the members' summaries alone.")
  boolean summariesOnly;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      order = 51,
      description = "The time for all members together to answer. Default: 5s.")
  Duration timeout = Duration.ofSeconds(5);

  @Option(
      names = "--estimator-ca-file",
      paramLabel = "FILE",
      order = 52,
      description = "Speak TLS, to servers whose certificates this authority signed.")
  @Nullable Path authority;

  @Option(
      names = "--estimator-cert-file",
      paramLabel = "FILE",
      order = 53,
      description = "Speak TLS, and show the servers this certificate.")
  @Nullable Path certificate;

  @Option(
      names = "--estimator-key-file",
      paramLabel = "FILE",
      order = 54,
      description = "That certificate's key.")
  @Nullable Path key;

  private final List<Runnable> disconnections = new ArrayList<>();

  private final List<String> unsimulated = new ArrayList<>();

  @Override
  public List<String> unsimulated() {
    return unsimulated;
  }

  void check(MemberOptions members) {
    members.requireMembers("--estimator", servers);
    if ((certificate == null) != (key == null)) {
      throw new UsageException("--estimator-cert-file and --estimator-key-file go together");
    }
  }

  Member member(
      MemberOptions.Loaded loaded,
      PredicateChecker checker,
      InstantSource clock,
      Consumer<String> warned) {
    loaded.workloads().forEach(each -> unsimulated.addAll(checker.warnings(each.template())));
    ClusterMirror mirror = ClusterMirror.of(loaded.cluster());
    Member member = Member.of(loaded.name(), loaded.reported().orElseGet(mirror::summary));
    String server = servers.get(loaded.name());
    boolean hasState = loaded.reported().isEmpty() || !loaded.cluster().nodes().isEmpty();
    if (summariesOnly || (server == null && !hasState)) {
      return member;
    }
    if (server == null) {
      AccurateEstimator own = AccurateEstimator.of(mirror, checker, clock);
      own.warnings().forEach(warning -> warned.accept(loaded.name() + ": " + warning));
      return member.withAccurate(own);
    }
    for (Workload workload : loaded.workloads()) {
      List<String> unsent = RemoteEstimator.unsentRules(workload.template());
      if (!unsent.isEmpty()) {
        unsimulated.add(
            workload.id()
                + " uses "
                + String.join(" and ", unsent)
                + ", which Karmada's protocol cannot carry; servers may count too many");
      }
    }
    return member.withAccurate(connect(loaded.name(), Address.parse("--estimator", server)));
  }

  private CapacityEstimator connect(String cluster, Address server) {
    if (server.host().isEmpty() || server.port() == 0) {
      throw new UsageException("--estimator needs a host and a port above 0 for " + cluster);
    }
    RemoteEstimator remote;
    if (authority == null && certificate == null) {
      remote = RemoteEstimator.plaintext(cluster, server.host(), server.port());
    } else {
      Tls tls = authority == null ? Tls.DEFAULT : Tls.DEFAULT.trusting(authority);
      remote =
          RemoteEstimator.secure(
              cluster,
              server.host(),
              server.port(),
              certificate == null || key == null ? tls : tls.withIdentity(certificate, key));
    }
    disconnections.add(remote::close);
    return remote;
  }

  void disconnect() {
    disconnections.forEach(Runnable::run);
  }
}
