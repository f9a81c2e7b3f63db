package dev.headroom.cli.internal.command;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The kinds of workload that a user adds to those that Headroom knows. */
public final class KindOptions {
  @Option(
      names = "--workload-kinds",
      paramLabel = "PATH",
      order = 702,
      description = "Where further kinds of -f keep their pod templates and counts. Repeatable.")
  public List<Path> paths = new ArrayList<>();
}
