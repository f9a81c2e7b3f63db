package dev.headroom.core;

/**
 * The selector of a Service, ReplicaSet, ReplicationController or StatefulSet. The scheduler
 * spreads by these when a pod has no spread constraints of its own.
 *
 * @param owner the object's kind and name
 */
public record PodSelection(String namespace, Owner owner, LabelSelector selector)
    implements ClusterObject {
  /** Returns {@code Kind/name}. */
  @Override
  public String name() {
    return owner.toString();
  }
}
