package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.Owner;
import dev.headroom.core.Revision;

/**
 * Finds a Deployment's current ReplicaSet by its template, in files that lack the revisions which
 * the controller writes.
 */
public final class TemplateMatch {
  private TemplateMatch() {}

  /** Makes each unnumbered ReplicaSet that matches its Deployment revision 1, ahead of the rest. */
  public static ClusterObjects join(ClusterObjects read) {
    ClusterObjects.Builder joined = read.toBuilder();
    for (Revision each : read.list(Revision.class)) {
      String own =
          each.number() == 0 ? digest(read, each, Controller.REPLICA_SET, each.name()) : "";
      if (!own.isEmpty()
          && own.equals(digest(read, each, Controller.DEPLOYMENT, each.deployment()))) {
        joined.add(new Revision(each.namespace(), each.name(), each.deployment(), 1));
      }
    }
    return joined.build();
  }

  private static String digest(ClusterObjects read, Revision revision, String kind, String name) {
    Owner id = new Owner(kind, name);
    return read.find(ControllerManifest.class, revision.namespace(), id.toString())
        .map(ControllerManifest::digest)
        .or(() -> Controller.find(read, revision.namespace(), id).map(Controller::digest))
        .orElse("");
  }
}
