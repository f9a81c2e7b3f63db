package dev.headroom.core;

/**
 * Anything in a cluster, apart from nodes and pods, that a plugin or an estimator reads. Implement
 * it, immutably, to hand objects of your own to a plugin of your own.
 */
public interface ClusterObject {
  /** Returns the namespace, or an empty string for a cluster-scoped object. */
  default String namespace() {
    return "";
  }

  /** Returns the name, which is unique within the object's class and namespace. */
  String name();
}
