package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;

/** Takes what a decoder makes. */
public interface Decoded {
  void add(Node node);

  void add(Pod pod);

  void add(ClusterObject object);
}
