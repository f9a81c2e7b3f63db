package dev.headroom.kubernetes.internal.collect;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.CustomKind;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.PluginField;
import dev.headroom.kubernetes.internal.decode.policy.Policies;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import dev.headroom.predicates.internal.contract.Kept;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** Widens the kinds that are read by the annotations and kinds that plugins ask for. */
public final class PluginKinds {
  private static final Set<String> ALWAYS_READ = Set.of("apiVersion", "kind", "metadata");

  private PluginKinds() {}

  /**
   * Returns some of Headroom's kinds, and then the plugins'.
   *
   * @throws IllegalArgumentException if the reader could not tell a plugin's kind from another
   */
  public static List<Kind> added(List<Kind> own, Kept kept) {
    List<Kind> kinds = new ArrayList<>(own);
    kept.kinds().stream()
        .collect(groupingBy(CustomKind::kind, TreeMap::new, toList()))
        .values()
        .forEach(
            wanted -> {
              Kind kind = of(wanted, own);
              kinds.remove(kind);
              kinds.add(kind);
            });
    if (!kept.annotationKeys().isEmpty()) {
      kinds.replaceAll(kind -> kind.keeping(kept::hasAnnotation));
    }
    return kinds;
  }

  /** Joins what several plugins want of kinds with one name. */
  private static Kind of(List<CustomKind> wanted, List<Kind> own) {
    CustomKind first = wanted.get(0);
    List<String> fields = wanted.stream().flatMap(each -> each.fields().stream()).toList();
    Kind kind =
        Kind.of(
            first.apiVersion(),
            first.kind(),
            first.plural(),
            "metadata{labels annotations} " + String.join(" ", fields),
            (object, into) -> wanted.forEach(each -> decode(each, object, into)));
    String refusal = "a plugin asks for the kind " + first.kind() + ", but ";
    if (wanted.stream().anyMatch(each -> !each.apiVersion().equals(first.apiVersion()))) {
      throw new IllegalArgumentException(refusal + "another wants it in another apiVersion");
    } else if (first.kind().endsWith("List")) {
      throw new IllegalArgumentException(refusal + "such a name is read as a list of objects");
    } else if (!kind.equals(Policies.NAMESPACE)
        && own.stream().anyMatch(each -> each.name().equals(first.kind()))) {
      throw new IllegalArgumentException(refusal + "Headroom reads a kind of that name itself");
    }
    return kind;
  }

  private static void decode(CustomKind kind, Value object, Decoded into) {
    if (kind.kind().equals(Policies.NAMESPACE.name())) {
      // Headroom reads nothing of a namespace that a plugin's kind does not.
      Policies.NAMESPACE.decoder().decode(object, into);
    }
    String name = object.name();
    String code = "a plugin's decoder of " + kind.kind();
    ClusterObject decoded =
        PluginField.decode(
            Values.with(object, Values.text(object, object.namespace()), "metadata", "namespace"),
            key -> {
              if (!ALWAYS_READ.contains(key) && !kind.fields().contains(key)) {
                throw object.error(code + " reads " + key + ", which its CustomKind does not list");
              }
            },
            code,
            kind.decoder());
    // Under any other name, one object could replace another, and a watch could not tell.
    if (!name.equals(decoded.name())) {
      throw object.error(code + " must keep its name, but gave " + decoded.name());
    }
    into.add(decoded);
  }
}
