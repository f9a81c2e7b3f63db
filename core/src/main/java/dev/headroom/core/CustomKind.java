package dev.headroom.core;

import java.util.List;
import java.util.function.Function;

/**
 * A kind of Kubernetes object that a plugin reads. Each object is decoded once, and the plugin
 * finds the result in the cluster's {@link ClusterObjects}. Immutable.
 *
 * @param apiVersion its group and version, such as {@code example.com/v1}
 * @param kind such as {@code RackReservation}
 * @param plural its name in the API server's paths, such as {@code rackreservations}
 * @param fields the top-level fields that the decoder reads beside {@code metadata}, such as {@code
 *     spec}. A dump holds these whole, and no others
 * @param decoder makes an immutable object with the manifest's name; it must be thread-safe
 */
public record CustomKind(
    String apiVersion,
    String kind,
    String plural,
    List<String> fields,
    Function<Field, ? extends ClusterObject> decoder) {
  /** Checks the names, and copies the list. */
  public CustomKind {
    require("apiVersion", apiVersion, "([a-z0-9][a-z0-9.-]*/)?[a-z0-9]+");
    require("kind", kind, "[A-Za-z][A-Za-z0-9-]*");
    require("plural", plural, "[a-z][a-z0-9-]*");
    fields.forEach(field -> require("top-level field", field, "\\w[\\w-]*"));
    fields = List.copyOf(fields);
  }

  private static void require(String what, String text, String form) {
    if (!text.matches(form)) {
      throw new IllegalArgumentException("'" + text + "' cannot be a custom kind's " + what);
    }
  }
}
