package dev.headroom.kubernetes.internal.decode;

import dev.headroom.kubernetes.internal.syntax.Fields;
import dev.headroom.kubernetes.internal.syntax.Value;

/**
 * A kind of object: where it is served, which of its fields are read, and what they become.
 *
 * @param plural its name in the API server's paths; empty if it is read from files only
 */
public record Kind(String apiVersion, String name, String plural, Fields fields, Decoder decoder) {
  private static final String IDENTITY = "apiVersion kind metadata{name namespace} ";

  /** Turns one object into any number of the model's. */
  public interface Decoder {
    void decode(Value object, Decoded into);
  }

  /**
   * Describes a kind.
   *
   * @param fields those beside the name and the namespace, in the notation of {@link Fields}
   */
  public static Kind of(
      String apiVersion, String name, String plural, String fields, Decoder decoder) {
    return new Kind(apiVersion, name, plural, Fields.of(IDENTITY + fields), decoder);
  }

  /** Returns the API group, which is empty for the core group. */
  public String group() {
    return groupOf(apiVersion);
  }

  /**
   * Returns whether an object of this name is this kind, and no custom resource's namesake such as
   * Knative's Service. Custom groups always hold a dot.
   */
  public boolean includes(Value object) {
    String written = object.get("apiVersion").text();
    if (written.equals(apiVersion)) {
      return true;
    }
    return groupOf(written).equals(group()) || !isCustom(object);
  }

  static boolean isCustom(Value object) {
    return groupOf(object.get("apiVersion").text()).indexOf('.') >= 0;
  }

  private static String groupOf(String apiVersion) {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }
}
