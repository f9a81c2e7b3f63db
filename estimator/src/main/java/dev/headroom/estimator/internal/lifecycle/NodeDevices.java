package dev.headroom.estimator.internal.lifecycle;

import dev.headroom.core.Device;
import dev.headroom.core.Node;
import dev.headroom.core.ResourceSlice;
import dev.headroom.core.Taint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The devices that a new or starting node will publish, going by the nodes like it. */
public final class NodeDevices {
  private NodeDevices() {}

  /**
   * Returns the slices of the node with the median number of devices, as a new node has them. A
   * taint that not all the nodes have tells of one device's health, and is left out.
   */
  public static List<ResourceSlice> usual(List<Node> nodes) {
    if (nodes.stream().allMatch(node -> node.resourceSlices().isEmpty())) {
      return List.of();
    }
    // A node without any is more likely waiting for its driver than a kind of its own.
    List<Node> equipped =
        nodes.stream()
            .filter(node -> !node.resourceSlices().isEmpty())
            .sorted(
                Comparator.comparingLong((Node node) -> devicesOf(node).count())
                    .thenComparing(Node::name))
            .toList();
    if (2 * equipped.size() < nodes.size()) {
      return List.of();
    }
    Node sample = equipped.get((equipped.size() - 1) / 2);
    Set<Taint> lasting =
        devicesOf(sample)
            .flatMap(device -> device.taints().stream())
            .distinct()
            .filter(
                taint ->
                    equipped.stream()
                        .allMatch(
                            node ->
                                devicesOf(node)
                                    .anyMatch(device -> device.taints().contains(taint))))
            .collect(Collectors.toSet());
    return sample.resourceSlices().stream()
        .map(
            slice ->
                new ResourceSlice(
                    slice.name(),
                    slice.driver(),
                    slice.pool(),
                    slice.generation(),
                    slice.sliceCount(),
                    ResourceSlice.Reach.ALL,
                    slice.devices().stream().map(device -> withOnly(lasting, device)).toList(),
                    slice.counters()))
        .toList();
  }

  private static Stream<Device> devicesOf(Node node) {
    return node.resourceSlices().stream().flatMap(slice -> slice.devices().stream());
  }

  private static Device withOnly(Set<Taint> taints, Device device) {
    return taints.containsAll(device.taints())
        ? device
        : new Device(
            device.name(),
            device.attributes(),
            device.capacity(),
            device.taints().stream().filter(taints::contains).toList(),
            device.consumes(),
            device.shareable(),
            device.reach(),
            device.bindsToNode(),
            device.awaitsBinding());
  }

  /** Returns a node's slices, with its template's for each driver that has published none yet. */
  public static List<ResourceSlice> completed(Node node, Node template) {
    List<ResourceSlice> all = new ArrayList<>(node.resourceSlices());
    template.resourceSlices().stream()
        .filter(
            slice ->
                node.resourceSlices().stream()
                    .noneMatch(own -> own.driver().equals(slice.driver())))
        .forEach(all::add);
    return all;
  }

  /** Returns whether a node is known to be young, and lacks a driver that its template has. */
  public static boolean areAwaited(Node node, Node template, @Nullable Instant now) {
    Instant created = node.createdAt();
    return now != null
        && created != null
        && now.isBefore(created.plus(NodeLifecycle.STARTUP_TIME))
        && completed(node, template).size() > node.resourceSlices().size();
  }
}
