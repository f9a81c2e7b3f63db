package dev.headroom.kubernetes;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.kubernetes.internal.decode.Admission;
import dev.headroom.kubernetes.internal.decode.ClusterCollector;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.KindSink;
import dev.headroom.kubernetes.internal.decode.Kinds;
import dev.headroom.kubernetes.internal.decode.NodeGroupCollector;
import dev.headroom.kubernetes.internal.decode.TemplateMatch;
import dev.headroom.kubernetes.internal.decode.WorkloadCollector;
import dev.headroom.kubernetes.internal.syntax.SelectorParser;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;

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
    return readCluster(inputs, List.of());
  }

  static Cluster readCluster(List<Input> inputs, List<Kind> moreKinds) {
    List<Kind> kinds = new ArrayList<>(Kinds.ALL);
    kinds.addAll(TemplateMatch.KINDS);
    kinds.addAll(moreKinds);
    Warnings warnings = new Warnings();
    ClusterCollector collector = new ClusterCollector(warnings);
    Input.read(inputs, KindSink.decoding(kinds, collector), DEFAULT_NAMESPACE, warnings);
    return collector.finish();
  }

  /** Reads workloads from files and folders, with {@code default} as their default namespace. */
  public static Manifests readWorkloads(Cluster cluster, Path... paths) {
    return readWorkloads(cluster, inputs(paths), DEFAULT_NAMESPACE);
  }

  /**
   * Reads workloads, and admits them as the cluster's API server would.
   *
   * @param namespace the namespace of objects that name none
   * @throws InvalidInputException also if there are inputs, but no workload in them
   */
  public static Manifests readWorkloads(Cluster cluster, List<Input> inputs, String namespace) {
    Warnings warnings = new Warnings();
    WorkloadCollector collector = new WorkloadCollector(cluster);
    Input.read(inputs, collector, namespace, warnings);
    ClusterObjects objects = collector.admit();
    if (collector.workloads().isEmpty() && !inputs.isEmpty()) {
      throw noneIn(inputs, "workload, such as a Pod, Deployment, StatefulSet or Job", warnings);
    }
    List<String> all = new ArrayList<>(cluster.warnings());
    all.addAll(warnings.drain());
    return new Manifests(
        collector.workloads(), new Cluster(cluster.nodes(), cluster.pods(), objects, all));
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
   * Reads {@code NodeGroup}s, and plain {@code Node}s as groups with no limit, in input order.
   *
   * @param warned is given each warning
   * @throws InvalidInputException also if there are inputs, but no group in them
   */
  public static List<NodeGroup> readNodeGroups(List<Input> inputs, Consumer<String> warned) {
    Warnings warnings = new Warnings();
    NodeGroupCollector collector = new NodeGroupCollector();
    Input.read(inputs, collector.sink(), DEFAULT_NAMESPACE, warnings);
    if (collector.groups().isEmpty() && !inputs.isEmpty()) {
      throw noneIn(inputs, "NodeGroup or Node", warnings);
    }
    warnings.drain().forEach(warned);
    return collector.groups();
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

  private static InvalidInputException noneIn(
      List<Input> inputs, String wanted, Warnings warnings) {
    StringJoiner names = new StringJoiner(", ");
    inputs.forEach(input -> names.add(input.toString()));
    String hint = warnings.drain().stream().findFirst().map(first -> " (" + first + ")").orElse("");
    return new InvalidInputException(names + ": found no " + wanted + hint);
  }
}
