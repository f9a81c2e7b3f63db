package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Revision;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds a Deployment's current ReplicaSet by its template, in files that lack the revisions which
 * the controller writes. It reads images, so its kinds stay out of dumps.
 */
public final class TemplateMatch {
  private static final String TEMPLATE =
      " metadata{annotations} spec{template{metadata{labels} spec{nodeSelector containers{image resources}}}}";

  /** To be read after {@link Kinds#ALL}, whose ReplicaSet this extends. */
  public static final List<Kind> KINDS =
      List.of(
          Kind.of("apps/v1", "Deployment", "", TEMPLATE, TemplateMatch::template),
          Kind.of(
              "apps/v1",
              "ReplicaSet",
              "",
              Controllers.REPLICA_SET_FIELDS + TEMPLATE,
              (set, into) -> {
                Controllers.REPLICA_SET.decoder().decode(set, into);
                template(set, into);
              }));

  /** Named {@code kind/name}. */
  private record Template(String namespace, String name, List<Object> parts)
      implements ClusterObject {}

  private TemplateMatch() {}

  private static void template(Value owner, Decoded into) {
    if (Controllers.revision(owner) != 0) {
      return;
    }
    Value template = owner.get("spec").get("template");
    List<Object> parts = new ArrayList<>();
    parts.add(
        template
            .get("metadata")
            .get("labels")
            .labels()
            .only(key -> !key.equals("pod-template-hash")));
    parts.add(template.get("spec").get("nodeSelector").labels());
    for (Value container : template.get("spec").get("containers").list()) {
      Value resources = container.get("resources");
      parts.add(
          List.of(
              container.get("image").text(),
              resources.get("requests").resources(),
              resources.get("limits").resources()));
    }
    into.add(new Template(owner.namespace(), owner.get("kind").text() + "/" + owner.name(), parts));
  }

  /** Makes each unnumbered ReplicaSet that matches its Deployment revision 1, ahead of the rest. */
  static void join(ClusterObjects read, ClusterObjects.Builder joined) {
    for (Revision each : read.list(Revision.class)) {
      Optional<List<Object>> own = parts(read, each.namespace(), "ReplicaSet/" + each.name());
      if (own.isPresent()
          && own.equals(parts(read, each.namespace(), "Deployment/" + each.deployment()))) {
        joined.add(new Revision(each.namespace(), each.name(), each.deployment(), 1));
      }
    }
    read.list(Template.class)
        .forEach(each -> joined.remove(Template.class, each.namespace(), each.name()));
  }

  private static Optional<List<Object>> parts(ClusterObjects read, String namespace, String name) {
    return read.find(Template.class, namespace, name).map(Template::parts);
  }
}
