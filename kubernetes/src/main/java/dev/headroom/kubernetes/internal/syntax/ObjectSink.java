package dev.headroom.kubernetes.internal.syntax;

import org.jspecify.annotations.Nullable;

/** Takes the objects of a reading, one at a time. */
public interface ObjectSink {
  /**
   * Returns the fields to read from a kind, or null to skip it. The fields must include {@code
   * apiVersion} and {@code kind}.
   */
  @Nullable Fields fields(String kind);

  /**
   * Returns what to build of an object while its kind is not yet known: all that any kind reads.
   */
  Fields anyKind();

  /** Takes an object of a kind that has fields. */
  void accept(String kind, Value object);

  /** Is shown an object that is skipped, of which the version and the name have been read. */
  void skipped(String kind, Value object);
}
