package dev.headroom.kubernetes;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Features;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.kubernetes.internal.collect.AppliedControllers;
import dev.headroom.kubernetes.internal.collect.ClusterCollector;
import dev.headroom.kubernetes.internal.collect.Detection;
import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.collect.Omissions;
import dev.headroom.kubernetes.internal.collect.PluginKinds;
import dev.headroom.kubernetes.internal.collect.WorkloadCollector;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.KindSink;
import dev.headroom.kubernetes.internal.decode.pods.Gating;
import dev.headroom.kubernetes.internal.decode.policy.Admission;
import dev.headroom.kubernetes.internal.decode.workloads.WorkloadKinds;
import dev.headroom.kubernetes.internal.syntax.DumpWriter;
import dev.headroom.kubernetes.internal.syntax.ObjectReader;
import dev.headroom.kubernetes.internal.syntax.SelectorParser;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import dev.headroom.predicates.internal.contract.Kept;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads clusters, workloads and node groups.
 *
 * <pre>{@code
 * Cluster cluster = KubernetesReader.readCluster(Path.of("cluster.json"));
 * Manifests manifests = KubernetesReader.readWorkloads(cluster, Path.of("web.yaml"));
 * Headroom headroom = Headroom.of(manifests.cluster());
 * }</pre>
 *
 * <p>Each method is thread-safe, takes time in proportion to its input and memory in proportion to
 * its result, and throws {@link InvalidInputException} for input that is unreadable or wrong.
 */
public final class KubernetesReader {
  static final String DEFAULT_NAMESPACE = "default";

  private KubernetesReader() {}

  /** Reads a cluster's state from files and folders. */
  public static Cluster readCluster(Path... paths) {
    return readCluster(inputs(paths));
  }

  /** Reads a cluster's state. Its pods are taken as already admitted. */
  public static Cluster readCluster(List<Input> inputs) {
    return readCluster(inputs, VersionChoice.DETECTED);
  }

  /**
   * Reads a cluster's state, to be simulated with a chosen version or gates.
   *
   * @throws IllegalArgumentException if the cluster's version has locked a gate to the other value
   */
  public static Cluster readCluster(List<Input> inputs, VersionChoice choice) {
    return readCluster(inputs, choice, List.of());
  }

  static Cluster readCluster(List<Input> inputs, VersionChoice choice, List<Kind> moreKinds) {
    List<Kind> kinds =
        PluginKinds.added(
            Stream.concat(Kinds.ALL.stream(), moreKinds.stream()).toList(), choice.kept());
    Warnings warnings = new Warnings().takingUnknownValues();
    ClusterCollector collector = new ClusterCollector(warnings);
    int serverMinor =
        readState(inputs, KindSink.decoding(kinds, collector), choice.kept(), warnings);
    return Omissions.added(
        collector.finish(choice.detection(), serverMinor), warnings.unsimulated());
  }

  /** Returns the minor version of the server, or 0 if the inputs do not give it. */
  static int readState(List<Input> inputs, KindSink sink, Kept kept, Warnings warnings) {
    ObjectReader reading = Input.read(inputs, sink, DEFAULT_NAMESPACE, warnings);
    for (Value dump : reading.dumps()) {
      String lost = kept.beyond(dump.get(DumpWriter.KEPT_KEY).texts());
      if (!lost.isEmpty()) {
        dump.unsimulated(
            "this dump was made without what a plugin reads ("
                + lost
                + "); make it again with the same plugins");
      }
    }
    Set<String> listed = reading.listedKinds();
    // Other bundles that list these beside the nodes list the claims and budgets too.
    if (listed.contains("Node")
        && (listed.contains("Event") || listed.contains("Deployment"))
        && !sink.taken().contains("PodDisruptionBudget")
        && !listed.contains("PersistentVolumeClaim")
        && !listed.contains("PodDisruptionBudget")) {
      warnings.add(
          "this looks like a kubectl cluster-info dump, which has no volume claims, disruption"
              + " budgets, quotas or classes, so answers leave them out; without -A, it also lacks"
              + " most namespaces' pods");
    }
    return reading.serverMinor();
  }

  /** Reads workloads from files and folders, with {@code default} as their default namespace. */
  public static Manifests readWorkloads(Cluster cluster, Path... paths) {
    return readWorkloads(cluster, inputs(paths), DEFAULT_NAMESPACE);
  }

  /**
   * Reads workloads, and admits them as the cluster's API server would.
   *
   * @param namespace the namespace of objects that name none
   * @throws InvalidInputException also if there are inputs, but nothing in them that seems to run
   *     pods
   */
  public static Manifests readWorkloads(Cluster cluster, List<Input> inputs, String namespace) {
    return readWorkloads(cluster, inputs, namespace, List.of());
  }

  /**
   * Reads workloads as {@link #readWorkloads(Cluster, List, String)} does, of further kinds too.
   *
   * @param kinds {@code WorkloadKind} objects, which say where a kind keeps its pod templates and
   *     counts. A later one replaces an earlier or a built-in one for the same custom kind.
   */
  public static Manifests readWorkloads(
      Cluster cluster, List<Input> inputs, String namespace, List<Input> kinds) {
    return readWorkloads(cluster, inputs, namespace, kinds, null);
  }

  /** Reads files and folders as changes, with {@code default} as their default namespace. */
  public static Changes readChanges(Cluster cluster, Path... paths) {
    return readChanges(cluster, inputs(paths), DEFAULT_NAMESPACE, List.of());
  }

  /**
   * Reads workloads as {@link #readWorkloads(Cluster, List, String, List)} does, but as
   * replacements of the running ones of their names, for a rollout.
   */
  public static Changes readChanges(
      Cluster cluster, List<Input> inputs, String namespace, List<Input> kinds) {
    AppliedControllers applied = new AppliedControllers(cluster);
    Manifests manifests = readWorkloads(cluster, inputs, namespace, kinds, applied);
    return new Changes(applied.of(manifests.workloads()), manifests);
  }

  private static Manifests readWorkloads(
      Cluster cluster,
      List<Input> inputs,
      String namespace,
      List<Input> kinds,
      @Nullable AppliedControllers applied) {
    Warnings warnings = Warnings.strict();
    if (cluster.objects().find(Detection.Newer.class, "").isPresent()) {
      warnings.takingUnknownValues();
    }
    WorkloadKinds table = new WorkloadKinds();
    for (Input input : kinds) {
      Warnings own = Warnings.strict();
      readAll(List.of(input), table.sink(), "WorkloadKind", own).forEach(warnings::add);
      if (!own.unsimulated().isEmpty()) {
        throw new InvalidInputException(own.unsimulated().get(0).replace(", ignored", ""));
      }
    }
    WorkloadCollector collector = new WorkloadCollector(cluster, table, applied);
    Input.read(inputs, collector, namespace, warnings);
    ClusterObjects objects = collector.admit();
    new Gating(Features.of(objects), warnings).check(objects, cluster.objects());
    if (collector.workloads().isEmpty() && warnings.unsimulated().isEmpty() && !inputs.isEmpty()) {
      throw noneIn(inputs, "workload, such as a Pod, Deployment, StatefulSet or Job", warnings);
    }
    List<String> all = new ArrayList<>(cluster.warnings());
    all.addAll(warnings.drain());
    Cluster joined = new Cluster(cluster.nodes(), cluster.pods(), objects, all);
    return new Manifests(collector.workloads(), Omissions.added(joined, warnings.unsimulated()));
  }

  /**
   * Returns those warnings of a cluster that was read here which may make an answer too hopeful:
   * objects that were lost or skipped, and manifests that the API server would refuse. Give it
   * {@link Manifests#cluster()} to include the workloads' reading, and see {@code
   * PredicateChecker.warnings(Pod)} for what a pod needs of the scheduler. O(1).
   */
  public static List<String> unsimulated(Cluster cluster) {
    return Omissions.of(cluster);
  }

  /**
   * Returns a pod as the API server would store it, given the LimitRanges and PriorityClasses among
   * objects that were read here.
   */
  public static Pod admit(ClusterObjects objects, Pod pod) {
    Admission admission = new Admission(objects, refusal -> {});
    return pod.toBuilder().spec(admission.admit(pod.spec(), pod.namespace(), "")).build();
  }

  /**
   * Reads {@code NodeGroup}s, and plain {@code Node}s as groups with no limit, in input order. For
   * NodePools, which need a cluster and a catalogue, see {@link AvailableGroups}.
   *
   * @param warned is given each warning
   * @throws InvalidInputException also if there are inputs, but no group in them
   */
  public static List<NodeGroup> readNodeGroups(List<Input> inputs, Consumer<String> warned) {
    AvailableGroups read =
        AvailableGroups.read(Cluster.of(List.of(), List.of()), List.of(), inputs, List.of());
    read.warnings().forEach(warned);
    return read.groups();
  }

  /** Reads settings, of which no file may be lost, and returns the warnings. */
  static List<String> readAll(List<Input> inputs, KindSink sink, String wanted, Warnings warnings) {
    List<String> lost = Input.read(inputs, sink, DEFAULT_NAMESPACE, warnings).lost();
    if (!lost.isEmpty()) {
      throw new InvalidInputException(lost.get(0));
    }
    if (sink.taken().isEmpty() && !inputs.isEmpty()) {
      throw noneIn(inputs, wanted, warnings);
    }
    return warnings.drain();
  }

  /**
   * Parses a label selector as kubectl's {@code -l} takes it, such as {@code pool=gpu,zone in
   * (a,b),!spot}. An empty text selects everything.
   */
  public static LabelSelector parseSelector(String text) {
    return new SelectorParser(text).parse();
  }

  private static List<Input> inputs(Path... paths) {
    List<Input> inputs = new ArrayList<>();
    for (Path path : paths) {
      inputs.add(Input.of(path));
    }
    return inputs;
  }

  static InvalidInputException noneIn(List<Input> inputs, String wanted, Warnings warnings) {
    StringJoiner names = new StringJoiner(", ");
    inputs.forEach(input -> names.add(input.toString()));
    String hint = warnings.drain().stream().findFirst().map(first -> " (" + first + ")").orElse("");
    return new InvalidInputException(names + ": found no " + wanted + hint);
  }
}
