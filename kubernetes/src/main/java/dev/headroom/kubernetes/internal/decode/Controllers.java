package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Owner;
import dev.headroom.core.PodSelection;
import dev.headroom.core.Revision;
import dev.headroom.kubernetes.internal.syntax.Value;

/** Decodes the objects that own or select the pods of a cluster. */
final class Controllers {
  private static final String APPS = "apps/v1";
  private static final String SELECTOR = "spec{selector" + SelectorDecoder.LABELS + "}";
  private static final String REVISION = "deployment.kubernetes.io/revision";

  static final Kind SERVICE =
      Kind.of("v1", "Service", "services", "spec{selector}", Controllers::plainSelection);

  static final Kind REPLICATION_CONTROLLER =
      Kind.of(
          "v1",
          "ReplicationController",
          "replicationcontrollers",
          "spec{selector}",
          Controllers::plainSelection);

  static final Kind STATEFUL_SET =
      Kind.of(APPS, "StatefulSet", "statefulsets", SELECTOR, Controllers::selection);

  static final String REPLICA_SET_FIELDS = SELECTOR + " metadata{annotations " + Pods.OWNERS + "}";

  static final Kind REPLICA_SET =
      Kind.of(APPS, "ReplicaSet", "replicasets", REPLICA_SET_FIELDS, Controllers::replicaSet);

  static final Kind DAEMON_SET =
      Kind.of(
          APPS,
          "DaemonSet",
          "daemonsets",
          "spec?{" + Templates.TEMPLATE + "}",
          Controllers::daemonSet);

  /** A DaemonSet that waits to be admitted until the rest of the cluster has been read. */
  record DaemonManifest(String namespace, String name, Value object) implements ClusterObject {}

  private Controllers() {}

  /** A Service without a selector selects no pods. */
  private static void plainSelection(Value object, Decoded into) {
    Labels labels = object.get("spec").get("selector").labels();
    if (!labels.isEmpty()) {
      into.add(new PodSelection(object.namespace(), self(object), LabelSelector.of(labels)));
    }
  }

  private static void selection(Value object, Decoded into) {
    LabelSelector selector = SelectorDecoder.labels(object.get("spec").get("selector"));
    into.add(new PodSelection(object.namespace(), self(object), selector));
  }

  private static void daemonSet(Value set, Decoded into) {
    if (set.get("spec").has("template")) {
      into.add(new DaemonManifest(set.namespace(), set.name(), set));
    } else {
      set.warn("has no template, so it takes no room on new nodes");
    }
  }

  private static void replicaSet(Value set, Decoded into) {
    selection(set, into);
    Owner owner = Pods.controller(set.get("metadata"));
    if (owner != null && owner.kind().equals("Deployment")) {
      into.add(new Revision(set.namespace(), set.name(), owner.name(), revision(set)));
    }
  }

  /** Returns the revision of a Deployment or its ReplicaSet, or 0 if it has none. */
  static long revision(Value object) {
    return object.get("metadata").get("annotations").get(REVISION).longInteger(0);
  }

  private static Owner self(Value object) {
    return object.intern(new Owner(object.get("kind").sharedText(), object.name()));
  }
}
