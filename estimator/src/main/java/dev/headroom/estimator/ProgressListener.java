package dev.headroom.estimator;

/** Follows a long question. It is called often, on the question's thread, so it must be quick. */
@FunctionalInterface
public interface ProgressListener {
  /** Takes no notice. */
  ProgressListener NONE = (done, total) -> {};

  /** Reports that {@code done} of {@code total} steps are behind. */
  void progressed(int done, int total);
}
