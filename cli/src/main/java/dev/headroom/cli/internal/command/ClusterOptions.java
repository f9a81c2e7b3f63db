package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Words;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.kubernetes.Dump;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.LiveCluster;
import dev.headroom.kubernetes.VersionChoice;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the cluster's state comes from: files, or else the live cluster. */
public final class ClusterOptions {
  @Option(
      names = "--cluster",
      paramLabel = "PATH",
      order = 1,
      description =
          "Cluster state: a file, a folder or -. Repeatable. Default: the live cluster, found as"
              + " kubectl finds it.")
  public List<Path> paths = new ArrayList<>();

  @Option(
      names = "--no-cluster",
      order = 2,
      description = "Start from an empty cluster, to size a new one from manifests alone.")
  boolean none;

  @Option(names = "--kubeconfig", paramLabel = "FILE", order = 800, description = "As in kubectl.")
  public @Nullable Path kubeconfig;

  @Option(names = "--context", paramLabel = "NAME", order = 801, description = "As in kubectl.")
  public @Nullable String context;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      order = 802,
      description = "The namespace of workloads that name none.")
  @Nullable String namespace;

  private String contextNamespace = "default";

  /** The live cluster as a dump, if it is to be read more than once. */
  private byte @Nullable [] saved;

  /** Something done with the cluster's inputs, while a live cluster's connection is open. */
  interface Reading<T> {
    T from(List<Input> inputs) throws IOException;
  }

  <T> T read(Inputs files, Progress progress, Reading<T> reading) throws IOException {
    if (none && (!paths.isEmpty() || kubeconfig != null || context != null)) {
      throw new UsageException(
          "--no-cluster does not go with --cluster, --kubeconfig or --context");
    }
    if (saved != null) {
      return reading.from(List.of(Input.of("the cluster", new ByteArrayInputStream(saved))));
    }
    if (none || !paths.isEmpty()) {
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

  void keep(Inputs files, Progress progress) throws IOException {
    keep(files, VersionChoice.DETECTED, progress);
  }

  /** Makes every later reading give the same cluster. */
  void keep(Inputs files, VersionChoice choice, Progress progress) throws IOException {
    files.keep(paths);
    if (paths.isEmpty() && !none) {
      ByteArrayOutputStream dump = new ByteArrayOutputStream();
      try (OutputStream out = new GZIPOutputStream(dump)) {
        read(files, progress, inputs -> Dump.write(inputs, choice, out));
      }
      saved = dump.toByteArray();
    }
  }

  /** Returns {@code -n}, or else the namespace of the live cluster that has been read. */
  String namespace() {
    return namespace != null ? namespace : contextNamespace;
  }
}
