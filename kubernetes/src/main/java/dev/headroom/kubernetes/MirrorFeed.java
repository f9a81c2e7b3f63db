package dev.headroom.kubernetes;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.StorageClass;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.internal.decode.Csi;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.KindSink;
import dev.headroom.kubernetes.internal.decode.Kinds;
import dev.headroom.kubernetes.internal.syntax.ObjectReader;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decodes single objects, as files are decoded, into a mirror. Pods pass straight through; nodes
 * wait for the next publication, since other objects are joined into them. Thread-safe.
 */
final class MirrorFeed {
  private static final Logger LOG = LoggerFactory.getLogger(MirrorFeed.class);

  private final ClusterMirror mirror;
  private final ObjectReader reader;
  private final List<ClusterObject> justDecoded = new ArrayList<>();
  private final Map<String, Node> nodes = new HashMap<>();
  private final Set<String> changedNodes = new LinkedHashSet<>();
  private ClusterObjects objects = ClusterObjects.NONE;
  private ClusterObjects.@Nullable Builder changedObjects;

  MirrorFeed(ClusterMirror mirror) {
    this.mirror = mirror;
    Decoded target =
        new Decoded() {
          @Override
          public void add(Node node) {
            if (!node.equals(nodes.put(node.name(), node))) {
              changedNodes.add(node.name());
            }
          }

          @Override
          public void add(Pod pod) {
            mirror.put(pod);
          }

          @Override
          public void add(ClusterObject object) {
            justDecoded.add(object);
          }
        };
    reader =
        new ObjectReader(
            KindSink.decoding(Kinds.ALL, target),
            KubernetesReader.DEFAULT_NAMESPACE,
            new Warnings());
  }

  /**
   * Applies an object's new state, and returns what it became other than a node or a pod. An object
   * that the model cannot hold is logged and keeps its last state.
   *
   * @param before what this returned for its last state
   */
  synchronized List<ClusterObject> put(String json, List<ClusterObject> before) {
    justDecoded.clear();
    try {
      reader.readJson("the live cluster", json);
    } catch (InvalidInputException | IllegalArgumentException e) {
      LOG.warn("skipped an object: {}", e.getMessage());
      return before;
    } finally {
      // They point out slips in files that people wrote, which the API server has not let in.
      reader.warnings().drain();
    }
    if (justDecoded.equals(before)) {
      return before;
    }
    forget(before);
    justDecoded.forEach(object -> editFor(object).add(object));
    return List.copyOf(justDecoded);
  }

  synchronized void remove(Kind kind, String namespace, String name, List<ClusterObject> before) {
    forget(before);
    if (kind.equals(Kinds.POD)) {
      mirror.removePod(namespace, name);
    } else if (kind.equals(Kinds.NODE)) {
      nodes.remove(name);
      changedNodes.add(name);
    }
  }

  synchronized void publish() {
    if (changedObjects != null) {
      objects = changedObjects.build();
      changedObjects = null;
      ClusterObjects.Builder joined = objects.toBuilder();
      objects.list(StorageClass.class).forEach(each -> joined.add(Csi.joined(each, objects)));
      mirror.setObjects(joined.build());
    }
    for (String name : changedNodes) {
      Node node = nodes.get(name);
      if (node == null) {
        mirror.removeNode(name);
      } else {
        mirror.put(Csi.joined(node, objects));
      }
    }
    changedNodes.clear();
    mirror.publish();
  }

  private void forget(List<ClusterObject> gone) {
    gone.forEach(
        object -> editFor(object).remove(object.getClass(), object.namespace(), object.name()));
  }

  private ClusterObjects.Builder editFor(ClusterObject object) {
    String node = Csi.nodeOf(object);
    if (node != null) {
      changedNodes.add(node);
    }
    if (changedObjects == null) {
      changedObjects = objects.toBuilder();
    }
    return changedObjects;
  }
}
