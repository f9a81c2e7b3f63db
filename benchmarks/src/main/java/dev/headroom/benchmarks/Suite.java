package dev.headroom.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs the benchmarks one at a time, so that each can leave out the traces. {@code benchmarks/run}
 * describes the arguments.
 */
public final class Suite {
  private static final String WORKLOAD = "workload";
  private static final Set<String> TRACES = Set.of("openb", "dlrm");

  private Suite() {}

  public static void main(String[] arguments) throws CommandLineOptionException, RunnerException {
    List<String> rest = new ArrayList<>(List.of(arguments));
    boolean brief = rest.remove("--brief");
    int flag = rest.indexOf("--traces");
    if (flag >= 0) {
      rest.remove(flag);
      Answers.require(flag < rest.size(), "--traces needs a folder");
      System.setProperty(Traces.FOLDER, Path.of(rest.remove(flag)).toAbsolutePath().toString());
    }
    Options given = new CommandLineOptions(rest.toArray(new String[0]));
    List<String> patterns = given.getIncludes().isEmpty() ? List.of(".") : given.getIncludes();
    List<String> heap =
        rest.isEmpty()
            ? RetainedHeap.describe(brief ? new int[] {1} : new int[] {1, 10})
            : List.of();
    List<RunResult> results = new ArrayList<>();
    for (BenchmarkListEntry entry :
        BenchmarkList.defaultList()
            .find(
                OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT),
                patterns,
                given.getExcludes())) {
      ChainedOptionsBuilder options = alone(entry, given);
      Collection<String> workloads = given.getParameter(WORKLOAD).orElse(declaredWorkloads(entry));
      String[] available =
          workloads.stream()
              .filter(name -> flag >= 0 || !TRACES.contains(name))
              .toArray(String[]::new);
      if (available.length > 0 || workloads.isEmpty()) {
        options = available.length > 0 ? options.param(WORKLOAD, available) : options;
        results.addAll(
            new Runner((brief ? once(options) : measured(options, given, entry)).build()).run());
      }
    }
    ResultFormatFactory.getInstance(ResultFormatType.TEXT, System.out).writeOut(results);
    heap.forEach(System.out::println);
  }

  private static List<String> declaredWorkloads(BenchmarkListEntry entry) {
    return List.of(entry.getParams().orElse(Map.of()).getOrDefault(WORKLOAD, new String[0]));
  }

  /** JMH adds a parent's patterns to a child's, so the others are excluded by name. */
  private static ChainedOptionsBuilder alone(BenchmarkListEntry entry, Options given) {
    return new OptionsBuilder()
        .parent(given)
        .exclude("^(?!" + Pattern.quote(entry.getUsername()) + "$)")
        .shouldFailOnError(true);
  }

  private static ChainedOptionsBuilder once(ChainedOptionsBuilder options) {
    return options
        .forks(0)
        .warmupIterations(0)
        .measurementIterations(1)
        .measurementTime(TimeValue.milliseconds(1))
        .param("scale", "1")
        .verbosity(VerboseMode.SILENT);
  }

  private static ChainedOptionsBuilder measured(
      ChainedOptionsBuilder options, Options given, BenchmarkListEntry entry) {
    return options
        .forks(given.getForkCount().orElse(entry.getForks().orElse(1)))
        .warmupIterations(given.getWarmupIterations().orElse(entry.getWarmupIterations().orElse(3)))
        .warmupTime(given.getWarmupTime().orElse(TimeValue.seconds(1)))
        .measurementIterations(
            given.getMeasurementIterations().orElse(entry.getMeasurementIterations().orElse(5)))
        .measurementTime(given.getMeasurementTime().orElse(TimeValue.milliseconds(500)))
        .jvmArgsPrepend(
            "-Xms3g",
            "-Xmn512m",
            "-Xmx4g",
            "-XX:+UseParallelGC",
            "-XX:+AlwaysPreTouch",
            "-D" + Traces.FOLDER + "=" + System.getProperty(Traces.FOLDER, ""))
        .addProfiler(GCProfiler.class)
        .addProfiler(CpuProfiler.class);
  }
}
