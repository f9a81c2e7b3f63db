package dev.headroom.kubernetes.internal.decode;

import dev.headroom.kubernetes.internal.syntax.Fields;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A kind of object: where it is served, which of its fields are read, and what they become.
 *
 * @param plural its name in the API server's paths; empty if it is read from files only
 * @param summary null if all that is read is kept
 */
public record Kind(
    String apiVersion,
    String name,
    String plural,
    Fields fields,
    Decoder decoder,
    @Nullable Summary summary) {
  /** The version of Headroom's own kinds. */
  public static final String OWN_VERSION = "headroom.dev/v1alpha1";

  private static final String IDENTITY = "apiVersion kind metadata{name namespace} ";

  /** Adds to an object what is wanted of the fields that are read but not kept. */
  record Summary(UnaryOperator<Value> adder, Fields kept) {}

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
    return new Kind(apiVersion, name, plural, Fields.of(IDENTITY + fields), decoder, null);
  }

  /**
   * Returns this kind, but reading more fields, of which only a summary is kept.
   *
   * @param read the fields that this kind keeps, and the others
   * @param summary adds to an object, in a field that this kind keeps, what is wanted of the others
   */
  public Kind summarising(String read, UnaryOperator<Value> summary) {
    return new Kind(
        apiVersion,
        name,
        plural,
        Fields.of(IDENTITY + read),
        decoder,
        new Summary(summary, fields));
  }

  /** Returns this kind, but reading further annotations. */
  public Kind keeping(Predicate<String> annotations) {
    return new Kind(
        apiVersion,
        name,
        plural,
        fields.keeping(annotations),
        decoder,
        summary == null ? null : new Summary(summary.adder, summary.kept.keeping(annotations)));
  }

  /** Reduces what was read to what the decoder gets and a dump keeps. */
  Value condense(Value object) {
    return summary == null ? object : Values.pruned(summary.adder.apply(object), summary.kept);
  }

  /** A kind is the same, whatever is read of it. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Kind that
        && name.equals(that.name)
        && apiVersion.equals(that.apiVersion);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + apiVersion.hashCode();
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

  public static boolean isCustom(Value object) {
    return groupOf(object).indexOf('.') >= 0;
  }

  public static String groupOf(Value object) {
    return groupOf(object.get("apiVersion").text());
  }

  public static String groupOf(String apiVersion) {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }
}
