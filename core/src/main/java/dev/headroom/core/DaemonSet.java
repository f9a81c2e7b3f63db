package dev.headroom.core;

/**
 * A DaemonSet, whose pod takes room on every new node that it selects.
 *
 * @param template its pod as admitted, with the tolerations that the controller adds
 */
public record DaemonSet(Pod template) implements ClusterObject {
  @Override
  public String namespace() {
    return template.namespace();
  }

  /** Returns whether the DaemonSet puts a pod on a node, given room. O(conditions + taints). */
  public boolean runsOn(Node node) {
    return template.spec().selects(node) && node.isToleratedBy(template.spec().tolerations());
  }

  @Override
  public String name() {
    return template.name();
  }
}
