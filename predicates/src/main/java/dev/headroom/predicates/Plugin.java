package dev.headroom.predicates;

import dev.headroom.core.CustomKind;
import java.util.List;
import java.util.Set;

/**
 * An extension of the scheduler. One instance serves every thread that uses its checker, so it must
 * be thread-safe, and is best kept free of state.
 */
public interface Plugin {
  /** Returns the name that refusals and configuration use. */
  String name();

  /**
   * Returns the keys of the annotations that it reads, on objects of any kind. A key that ends in a
   * slash stands for all that start with it. The reader drops annotations that nothing reads.
   */
  default Set<String> annotationKeys() {
    return Set.of();
  }

  /** Returns the kinds of object that it reads beside Headroom's own, for the reader to keep. */
  default List<CustomKind> customKinds() {
    return List.of();
  }
}
