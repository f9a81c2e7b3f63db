package dev.headroom.cli.internal.divide;

import dev.headroom.cli.internal.command.InputOptions;
import dev.headroom.cli.internal.command.Inputs;
import dev.headroom.cli.internal.command.KindOptions;
import dev.headroom.cli.internal.command.NoWorkloads;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Cluster;
import dev.headroom.core.Workload;
import dev.headroom.estimator.fleet.Closure;
import dev.headroom.estimator.fleet.ResourceSummary;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.kubernetes.Manifests;
import dev.headroom.kubernetes.MemberInput;
import dev.headroom.kubernetes.VersionChoice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The member clusters of a fleet, and the workloads as each of them would admit them. */
final class MemberOptions implements InputOptions {
  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      required = true,
      order = 0,
      description = "Workloads: a file, a folder or -. Repeatable. Several are divided in turn.")
  List<Path> paths = new ArrayList<>();

  @Option(
      names = "--member",
      arity = "1..*",
      paramLabel = "NAME=PATH",
      required = true,
      order = 1,
      description = "A member, with its state or its Karmada Cluster object. Repeatable.")
  List<String> written = new ArrayList<>();

  @Option(
      names = "--override",
      paramLabel = "NAME=PATH",
      order = 30,
      description = "Workloads that replace those of the same name in one member.")
  Map<String, Path> overrides = new LinkedHashMap<>();

  @Option(
      names = "--assume",
      paramLabel = "NAME=PATH",
      order = 31,
      description = "Workloads that were sent to one member, but that its state does not show yet.")
  Map<String, Path> assumed = new LinkedHashMap<>();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      order = 802,
      description = "The namespace of workloads that name none.")
  String namespace = "default";

  @Mixin final KindOptions kinds = new KindOptions();

  private final List<String> unsimulated = new ArrayList<>();
  private final List<Supplier<Input>> table = new ArrayList<>();

  /**
   * One member.
   *
   * @param reported the summary of its Karmada object, if it has one
   * @param closure why that object takes no new replicas, if it takes none
   * @param workloads in the same order in every member
   */
  record Loaded(
      String name,
      Optional<ResourceSummary> reported,
      Optional<Closure> closure,
      Cluster cluster,
      List<Workload> workloads,
      List<Workload> assumed) {}

  @Override
  public List<String> unsimulated() {
    return unsimulated;
  }

  boolean has(String member) {
    return files().containsKey(member);
  }

  /** Refuses a flag that names something other than a member. */
  void requireMembers(String flag, Map<String, ?> byMember) {
    Set<String> names = files().keySet();
    for (String name : byMember.keySet()) {
      if (!names.contains(name)) {
        throw new UsageException(
            flag + " names " + name + ", but the members are " + String.join(", ", names));
      }
    }
  }

  List<Loaded> read(Inputs files, VersionChoice choice, Progress progress, Consumer<String> warned)
      throws IOException {
    requireMembers("--override", overrides);
    requireMembers("--assume", assumed);
    List<Supplier<Input>> manifests = new ArrayList<>();
    for (Path path : paths) {
      manifests.add(files.rereadable(path));
    }
    for (Path path : kinds.paths) {
      table.add(files.rereadable(path));
    }
    List<Loaded> members = new ArrayList<>();
    for (Map.Entry<String, Path> member : files().entrySet()) {
      String name = member.getKey();
      progress.show("Reading " + name);
      MemberInput input = MemberInput.read(List.of(files.of(member.getValue())), choice);
      Optional<String> object = objectName(name, input.summaries().keySet());
      if (object.isEmpty() && input.cluster().nodes().isEmpty()) {
        warned.accept(name + ": " + member.getValue() + " holds no Node and no Karmada Cluster");
      }
      Manifests common = workloads(input.cluster(), manifests.stream().map(Supplier::get).toList());
      Manifests own = optional(common.cluster(), files, overrides.get(name));
      Manifests sent = optional(own.cluster(), files, assumed.get(name));
      sent.cluster().warnings().forEach(warning -> warned.accept(name + ": " + warning));
      KubernetesReader.unsimulated(sent.cluster())
          .forEach(warning -> unsimulated.add(name + ": " + warning));
      if (common.workloads().isEmpty()) {
        throw new NoWorkloads();
      }
      members.add(
          new Loaded(
              name,
              object.map(input.summaries()::get),
              object.map(input.closures()::get),
              sent.cluster(),
              overridden(name, common.workloads(), own.workloads()),
              sent.workloads()));
    }
    return members;
  }

  Map<String, Path> files() {
    Map<String, Path> files = new LinkedHashMap<>();
    for (String member : written) {
      int split = member.indexOf('=');
      if (split < 1) {
        throw new UsageException("--member takes NAME=PATH, but is '" + member + "'");
      }
      String name = member.substring(0, split);
      if (files.put(name, Path.of(member.substring(split + 1))) != null) {
        throw new UsageException("--member names " + name + " twice; put its files in one folder");
      }
    }
    return files;
  }

  private Manifests optional(Cluster cluster, Inputs files, @Nullable Path path) {
    return path == null
        ? new Manifests(List.of(), cluster)
        : workloads(cluster, List.of(files.of(path)));
  }

  private Manifests workloads(Cluster cluster, List<Input> inputs) {
    return KubernetesReader.readWorkloads(
        cluster, inputs, namespace, table.stream().map(Supplier::get).toList());
  }

  /** Returns which of a file's Karmada objects describes a member. */
  private static Optional<String> objectName(String member, Set<String> objects) {
    if (objects.size() <= 1) {
      return objects.stream().findFirst();
    }
    if (!objects.contains(member)) {
      throw new UsageException(
          "the file of member "
              + member
              + " has no Cluster of that name, only "
              + Words.some(List.copyOf(objects)));
    }
    return Optional.of(member);
  }

  private static List<Workload> overridden(
      String member, List<Workload> common, List<Workload> own) {
    List<Workload> all = new ArrayList<>(common);
    List<String> ids = common.stream().map(Workload::id).toList();
    for (Workload workload : own) {
      int index = ids.indexOf(workload.id());
      if (index < 0) {
        throw new UsageException(
            "--override gives " + member + " the workload " + workload.id() + ", which -f lacks");
      }
      all.set(
          index, new Workload(workload.kind(), workload.template(), common.get(index).replicas()));
    }
    return all;
  }
}
