package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Revision;
import dev.headroom.core.UpdateStrategy;
import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.SelectorDecoder;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A Deployment, ReplicaSet, StatefulSet or DaemonSet whose template waits to be admitted until the
 * rest of the cluster has been read. Not thread-safe.
 */
public final class ControllerManifest implements ClusterObject {
  public static final String STRATEGY_FIELDS =
      "paused podManagementPolicy strategy{type rollingUpdate{maxSurge maxUnavailable}} "
          + "updateStrategy{type rollingUpdate{maxSurge maxUnavailable partition}} "
          + TemplateDigest.FIELD;

  private final Controller bare;
  private final Value object;

  private ControllerManifest(Controller bare, Value object) {
    this.bare = bare;
    this.object = object;
  }

  /** Adds a running controller, unless the input says nothing of what it wants. */
  static void decode(Value object, Decoded into) {
    Value spec = object.get("spec");
    if (spec.has("template")) {
      // The API server has taken it, and its pods are warned of in their own right.
      into.add(new ControllerManifest(controller(object), Values.withoutWarnings(object)));
    } else if (spec.has("replicas") || spec.has(TemplateDigest.FIELD)) {
      into.add(controller(object));
    }
  }

  /** Returns a controller without its template. */
  public static Controller controller(Value object) {
    String kind = object.get("kind").sharedText();
    Value spec = object.get("spec");
    return new Controller(
        object.namespace(),
        new Owner(kind, Templates.name(object)),
        SelectorDecoder.labels(spec.get("selector")),
        kind.equals(Controller.DAEMON_SET)
            ? 0
            : spec.get("replicas").integer(1, 0, Integer.MAX_VALUE),
        object.intern(strategy(kind, spec)),
        null,
        spec.get(TemplateDigest.FIELD).text());
  }

  private static UpdateStrategy strategy(String kind, Value spec) {
    UpdateStrategy usual = UpdateStrategy.defaultOf(kind);
    if (usual.type() != UpdateStrategy.Type.ROLLING_UPDATE) {
      return usual;
    }
    boolean deployment = kind.equals(Controller.DEPLOYMENT);
    Value written = spec.get(deployment ? "strategy" : "updateStrategy");
    Value rolling = written.get("rollingUpdate");
    String other = deployment ? "Recreate" : "OnDelete";
    UpdateStrategy.Type type =
        switch (written.get("type").oneOf("", "RollingUpdate", other)) {
          case "Recreate" -> UpdateStrategy.Type.RECREATE;
          case "OnDelete" -> UpdateStrategy.Type.ON_DELETE;
          default -> UpdateStrategy.Type.ROLLING_UPDATE;
        };
    return new UpdateStrategy(
        type,
        rolling.get("maxSurge").share(usual.maxSurge()),
        rolling.get("maxUnavailable").share(usual.maxUnavailable()),
        rolling.get("partition").integer(0, 0, Integer.MAX_VALUE),
        usual.ordered()
            && !spec.get("podManagementPolicy")
                .oneOf("", "OrderedReady", "Parallel")
                .equals("Parallel"),
        deployment && spec.get("paused").bool());
  }

  /** Replaces each manifest among some objects by its {@link Controller}. */
  public static void join(ClusterObjects read, ClusterObjects.Builder joined) {
    List<ControllerManifest> manifests = read.list(ControllerManifest.class);
    if (manifests.isEmpty()) {
      return;
    }
    Map<List<String>, List<Revision>> revisions =
        read.list(Revision.class).stream()
            .collect(Collectors.groupingBy(each -> List.of(each.namespace(), each.deployment())));
    for (ControllerManifest each : manifests) {
      List<Revision> own =
          revisions.getOrDefault(List.of(each.namespace(), each.bare.id().name()), List.of());
      joined
          .add(each.joined(read, own))
          .remove(ControllerManifest.class, each.namespace(), each.name());
    }
  }

  /** Returns the controller with its admitted template, given its revisions if it has any. */
  public Controller joined(ClusterObjects read, Collection<Revision> revisions) {
    Revision latest =
        revisions.stream()
            .min(
                Comparator.comparingLong(Revision::number).reversed().thenComparing(Revision::name))
            .orElse(null);
    return bare.withTemplate(template(new Templates(read), runningHash(latest)), bare.digest());
  }

  /** Returns the hash in the labels of its newest pods, or a made-up one if that is not known. */
  private String runningHash(@Nullable Revision latest) {
    String revision =
        latest != null && bare.id().kind().equals(Controller.DEPLOYMENT)
            ? latest.name()
            : object.get("status").get("updateRevision").text(bare.digest());
    return revision.substring(revision.lastIndexOf('-') + 1);
  }

  private @Nullable Pod template(Templates templates, String hash) {
    try {
      Templates.dropShadowedVolumes(object.get("spec"));
      return templates.pod(object, object.get("spec").get("template"), hash);
    } catch (InvalidInputException sketch) {
      // A state that was written by hand may only hint at a template. Its pods stand in for it.
      return null;
    }
  }

  String digest() {
    return bare.digest();
  }

  @Override
  public String namespace() {
    return bare.namespace();
  }

  @Override
  public String name() {
    return bare.name();
  }

  /** Only fields that are read count, so that a watch does not join again for every status. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ControllerManifest that
        && bare.equals(that.bare)
        && object.fingerprint() == that.object.fingerprint();
  }

  @Override
  public int hashCode() {
    return bare.hashCode();
  }
}
