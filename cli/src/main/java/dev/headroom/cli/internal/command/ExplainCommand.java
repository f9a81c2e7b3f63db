package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.Progress;
import dev.headroom.cli.internal.Terminal;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "explain",
    description = "Which nodes take each pod, and why do the others refuse?",
    footer = "  headroom explain --cluster examples/cluster.yaml -f examples/launch.yaml")
final class ExplainCommand extends ClusterQuestion {
  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      order = 0,
      description = "Workloads: a file, a folder or -. Repeatable. Default: the pending pods.")
  List<Path> workloads = new ArrayList<>();

  ExplainCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  Report ask(Progress progress) throws IOException {
    Subject subject = load(workloads, progress);
    List<Pod> pods =
        workloads.isEmpty()
            ? subject.cluster().pendingPods()
            : subject.workloads().stream().map(Workload::template).toList();
    Map<Object, ExplainReport.Kind> kinds = new LinkedHashMap<>();
    List<ExplainReport.Entry> entries = new ArrayList<>();
    for (Pod pod : pods) {
      progress.show("Explaining pods", entries.size(), pods.size());
      warnings.addAll(subject.checker().warnings(pod));
      ExplainReport.Kind kind =
          kinds.computeIfAbsent(
              allButName(pod),
              unused -> ExplainReport.Kind.of(subject.checker().explain(subject.snapshot(), pod)));
      kind.pods().add(pod);
      entries.add(new ExplainReport.Entry(pod, kind));
    }
    return new ExplainReport(entries, List.copyOf(kinds.values()), subject, all);
  }

  /** Replicas are shown as one. Claims and nominations go by a pod's name, so those stay apart. */
  private static Object allButName(Pod pod) {
    if (!pod.spec().volumes().isEmpty() || !pod.status().nominatedNode().isEmpty()) {
      return pod;
    }
    return Arrays.asList(
        pod.namespace(),
        pod.labels(),
        pod.annotations(),
        pod.controller(),
        pod.spec(),
        pod.nodeName());
  }
}
