package dev.headroom.testkit;

import dev.headroom.core.AttachlessDriver;
import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.DeviceClass;
import dev.headroom.core.DeviceTaintRule;
import dev.headroom.core.DisruptionRule;
import dev.headroom.core.Features;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodeLoad;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAutoscaler;
import dev.headroom.core.PodSelection;
import dev.headroom.core.PodStatus;
import dev.headroom.core.RequiredDriver;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceClaimTemplate;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.ResourceSlice;
import dev.headroom.core.Revision;
import dev.headroom.core.StorageClass;
import dev.headroom.core.VolumeClaim;
import dev.headroom.kubernetes.internal.encode.NodeEncoder;
import dev.headroom.kubernetes.internal.encode.ObjectEncoder;
import dev.headroom.kubernetes.internal.encode.PodEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * Writes the model as YAML that the command line reads. Each text is one {@code List}, so it stays
 * valid when a test report indents it.
 *
 * <p>All that {@link ClusterArbitraries#DEFAULT} draws is written. A first comment names what is
 * left out of any other input, such as volumes and devices; {@link ClusterObject}s of your own are
 * left out unnamed. Thread-safe, and O(the objects).
 */
public final class ClusterYaml {
  private static final List<Class<? extends ClusterObject>> UNWRITTEN =
      List.of(
          AttachlessDriver.class,
          Controller.class,
          DeviceClass.class,
          DeviceTaintRule.class,
          DisruptionRule.class,
          Features.class,
          NodeLoad.class,
          PersistentVolume.class,
          PodAutoscaler.class,
          PodSelection.class,
          RequiredDriver.class,
          ResourceClaim.class,
          ResourceClaimTemplate.class,
          ResourceQuota.class,
          ResourceSlice.class,
          Revision.class,
          StorageClass.class,
          VolumeClaim.class);

  private final List<Object> items = new ArrayList<>();
  private final Set<String> omitted = new TreeSet<>();

  private ClusterYaml() {}

  /** Returns a file for {@code --cluster}. */
  public static String of(Cluster cluster) {
    ClusterYaml yaml = new ClusterYaml();
    for (Node node : cluster.nodes()) {
      yaml.items.add(NodeEncoder.node(node));
      yaml.omit("nodes' volume limits", !node.volumeLimits().isEmpty());
      yaml.noteOmissions(node);
    }
    cluster.pods().forEach(yaml::add);
    ClusterObjects objects = cluster.objects();
    yaml.items.addAll(ObjectEncoder.all(objects));
    UNWRITTEN.forEach(
        type -> yaml.omit(type.getSimpleName() + " objects", !objects.list(type).isEmpty()));
    return yaml.text();
  }

  /** Returns a file for {@code -f}, or for one more {@code --cluster}. */
  public static String ofPods(List<Pod> pods) {
    return of(Cluster.of(List.of(), pods));
  }

  /** Returns a file for {@code --node-groups}. */
  public static String ofGroups(List<NodeGroup> groups) {
    ClusterYaml yaml = new ClusterYaml();
    for (NodeGroup group : groups) {
      yaml.items.add(NodeEncoder.group(group));
      yaml.omit("NodePools", group.pool() != null);
      yaml.noteOmissions(group.template());
    }
    return yaml.text();
  }

  private void add(Pod pod) {
    items.add(PodEncoder.pod(pod, pod.nodeName()));
    omitted.addAll(PodEncoder.omitted(pod));
    PodStatus usual =
        pod.nodeName().isEmpty() ? PodStatus.PENDING : PodStatus.of(PodStatus.Phase.RUNNING);
    omit("pods' status", !pod.status().equals(usual));
  }

  private void noteOmissions(Node node) {
    omit("nodes' devices", !node.resourceSlices().isEmpty());
    omit("nodes' drivers", !node.csiDrivers().isEmpty() || !node.attachedVolumes().isEmpty());
    omit("nodes' images", !node.images().isEmpty());
    omit("nodes' times", node.createdAt() != null || node.terminating());
  }

  private void omit(String what, boolean present) {
    if (present) {
      omitted.add(what);
    }
  }

  /** Each object takes one line, which keeps a report short. */
  private String text() {
    DumperOptions layout = new DumperOptions();
    layout.setDefaultFlowStyle(DumperOptions.FlowStyle.FLOW);
    layout.setSplitLines(false);
    layout.setDereferenceAliases(true);
    Yaml yaml = new Yaml(layout);
    StringBuilder text = new StringBuilder();
    if (!omitted.isEmpty()) {
      text.append("# Left out: ").append(String.join(", ", omitted)).append('\n');
    }
    text.append("apiVersion: v1\nkind: List\nitems:").append(items.isEmpty() ? " []\n" : "\n");
    items.forEach(item -> text.append("- ").append(yaml.dump(item)));
    return text.toString();
  }
}
