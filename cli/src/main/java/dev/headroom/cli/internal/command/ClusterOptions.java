package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.Progress;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.LiveCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the cluster's state comes from: files, or else the live cluster. */
final class ClusterOptions {
  @Option(
      names = "--cluster",
      paramLabel = "PATH",
      order = 1,
      description =
          "Cluster state: a file, a folder or -. Repeatable. Default: the live cluster, found as"
              + " kubectl finds it.")
  List<Path> paths = new ArrayList<>();

  @Option(names = "--kubeconfig", paramLabel = "FILE", order = 800, description = "As in kubectl.")
  @Nullable Path kubeconfig;

  @Option(names = "--context", paramLabel = "NAME", order = 801, description = "As in kubectl.")
  @Nullable String context;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      order = 802,
      description = "The namespace of workloads that name none.")
  @Nullable String namespace;

  private String contextNamespace = "default";

  /** Something done with the cluster's inputs, while a live cluster's connection is open. */
  interface Reading<T> {
    T from(List<Input> inputs) throws IOException;
  }

  <T> T read(Inputs files, Progress progress, Reading<T> reading) throws IOException {
    if (!paths.isEmpty()) {
      progress.show("Reading the cluster");
      return reading.from(files.of(paths));
    }
    progress.show("Connecting to the cluster");
    try (LiveCluster live = LiveCluster.connect(kubeconfig, context)) {
      contextNamespace = live.namespace();
      return reading.from(
          List.of(
              live.input(
                  (kind, count) -> progress.show("Read " + Words.number(count) + " " + kind))));
    }
  }

  /** Returns {@code -n}, or else the namespace of the live cluster that has been read. */
  String namespace() {
    return namespace != null ? namespace : contextNamespace;
  }
}
