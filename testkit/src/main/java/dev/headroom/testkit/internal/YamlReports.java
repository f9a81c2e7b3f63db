package dev.headroom.testkit.internal;

import static java.util.stream.Collectors.joining;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.testkit.Change;
import dev.headroom.testkit.ClusterYaml;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.SampleReportingFormat;

/** Has jqwik report the model as YAML. */
public final class YamlReports implements SampleReportingFormat {
  /** jqwik would quote a string, and keep it to one line. */
  private record Text(String lines) {
    @Override
    public String toString() {
      return lines;
    }
  }

  @Override
  public boolean appliesTo(Object value) {
    return value instanceof Cluster
        || Stream.of(Node.class, Pod.class, NodeGroup.class, Change.class)
            .anyMatch(type -> !listOf(type, value).isEmpty());
  }

  @Override
  public Object report(Object value) {
    return new Text(yaml(value));
  }

  @Override
  public int priority() {
    return 1;
  }

  private static String yaml(Object value) {
    if (value instanceof Cluster cluster) {
      return ClusterYaml.of(cluster);
    }
    List<Change> changes = listOf(Change.class, value);
    if (!changes.isEmpty()) {
      return "# At first\n"
          + ClusterYaml.of(changes.get(0).before())
          + changes.stream()
              .map(each -> "\n# Then " + each + "\n" + ClusterYaml.of(each.after()))
              .collect(joining());
    }
    List<NodeGroup> groups = listOf(NodeGroup.class, value);
    return groups.isEmpty()
        ? ClusterYaml.of(Cluster.of(listOf(Node.class, value), listOf(Pod.class, value)))
        : ClusterYaml.ofGroups(groups);
  }

  /** Returns a value or a list's elements, if all are of a type. */
  private static <T> List<T> listOf(Class<T> type, Object value) {
    List<?> all = value instanceof List<?> list ? list : List.of(value);
    return all.stream().allMatch(type::isInstance)
        ? all.stream().map(type::cast).toList()
        : List.of();
  }
}
