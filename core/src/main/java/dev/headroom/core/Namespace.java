package dev.headroom.core;

/** A namespace, whose labels affinity terms can select. */
public record Namespace(String name, Labels labels) implements ClusterObject {
  /** Adds the name label, as the API server does. */
  public Namespace {
    labels = labels.with("kubernetes.io/metadata.name", name);
  }
}
