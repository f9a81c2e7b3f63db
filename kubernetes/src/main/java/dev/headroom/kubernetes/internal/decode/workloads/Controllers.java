package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Owner;
import dev.headroom.core.PodSelection;
import dev.headroom.core.Revision;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.SelectorDecoder;
import dev.headroom.kubernetes.internal.decode.pods.Pods;
import dev.headroom.kubernetes.internal.decode.storage.Storage;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.List;

/** Decodes the objects that own or select the pods of a cluster. */
public final class Controllers {
  private static final String APPS = "apps/v1";
  private static final String SELECTOR = "spec{selector" + SelectorDecoder.LABELS + "}";
  private static final String REVISION = "deployment.kubernetes.io/revision";

  public static final Kind SERVICE =
      Kind.of("v1", "Service", "services", "spec{selector}", Controllers::plainSelection);

  public static final Kind REPLICATION_CONTROLLER =
      Kind.of(
          "v1",
          "ReplicationController",
          "replicationcontrollers",
          "spec{selector}",
          Controllers::plainSelection);

  private static final String REPLICA_SET_FIELDS =
      SELECTOR + " metadata{annotations " + Pods.OWNERS + "}";
  private static final String TEMPLATE = " spec?{" + Templates.TEMPLATE + "}";

  /** Says only that a Deployment exists. It selects nothing, since its ReplicaSets do. */
  private static final Kind BARE_DEPLOYMENT =
      Kind.of(
          APPS,
          Controller.DEPLOYMENT,
          "deployments",
          "",
          (object, into) ->
              into.add(new PodSelection(object.namespace(), self(object), LabelSelector.NOTHING)));

  private static final Kind BARE_REPLICA_SET =
      Kind.of(
          APPS, Controller.REPLICA_SET, "replicasets", REPLICA_SET_FIELDS, Controllers::replicaSet);
  private static final Kind BARE_STATEFUL_SET =
      Kind.of(APPS, Controller.STATEFUL_SET, "statefulsets", SELECTOR, Controllers::selection);

  /** These read only what placing pods needs, and make no {@link Controller}. */
  public static final List<Kind> BARE =
      List.of(BARE_DEPLOYMENT, BARE_REPLICA_SET, BARE_STATEFUL_SET);

  public static final Kind DEPLOYMENT = whole(BARE_DEPLOYMENT, "metadata{annotations}", TEMPLATE);
  public static final Kind REPLICA_SET = whole(BARE_REPLICA_SET, REPLICA_SET_FIELDS, "");
  public static final Kind STATEFUL_SET =
      whole(
          BARE_STATEFUL_SET,
          "status{updateRevision} spec{ordinals{start} volumeClaimTemplates{"
              + Storage.CLAIM_FIELDS
              + "}}",
          TEMPLATE);
  public static final Kind DAEMON_SET =
      whole(
          Kind.of(APPS, Controller.DAEMON_SET, "daemonsets", "", Controllers::daemonSet),
          "",
          TEMPLATE);

  /** A DaemonSet that waits to be admitted until the rest of the cluster has been read. */
  public record DaemonManifest(String namespace, String name, Value object)
      implements ClusterObject {
    public DaemonSet joined(ClusterObjects read) {
      return new DaemonSet(new Templates(read).pod(object, object.get("spec").get("template")));
    }
  }

  private Controllers() {}

  /** Returns a kind that also makes a {@link Controller}, and keeps only part of its template. */
  private static Kind whole(Kind bare, String own, String template) {
    String fields =
        own + " " + SELECTOR + " spec{replicas " + ControllerManifest.STRATEGY_FIELDS + "}";
    return Kind.of(
            APPS,
            bare.name(),
            bare.plural(),
            fields + template,
            (object, into) -> {
              bare.decoder().decode(object, into);
              ControllerManifest.decode(object, into);
            })
        .summarising(fields + " spec{template}", TemplateDigest::addedTo);
  }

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
