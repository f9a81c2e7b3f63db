package dev.headroom.predicates.internal.contract;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.CustomKind;
import dev.headroom.predicates.Plugin;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the reader keeps for plugins. A cluster that was read has one among its objects, so that
 * manifests are read in the same way, and a plugin that it does not serve can say so.
 */
public record Kept(Set<String> annotationKeys, List<CustomKind> kinds) implements ClusterObject {
  public static final Kept NOTHING = new Kept(Set.of(), List.of());

  public static Kept of(List<Plugin> plugins) {
    Set<String> keys = new HashSet<>();
    List<CustomKind> kinds = new ArrayList<>();
    for (Plugin plugin : plugins) {
      keys.addAll(plugin.annotationKeys());
      kinds.addAll(plugin.customKinds());
    }
    return new Kept(Set.copyOf(keys), kinds.stream().distinct().toList());
  }

  public static Kept in(ClusterObjects objects) {
    return objects.find(Kept.class, "").orElse(NOTHING);
  }

  @Override
  public String name() {
    return "";
  }

  public boolean hasAnnotation(String key) {
    return annotationKeys.contains(key)
        || annotationKeys.contains(key.substring(0, key.indexOf('/') + 1));
  }

  /** Returns a phrase for each thing. Dumps store these, so their wording must not change. */
  public List<String> phrases() {
    return Stream.concat(
            annotationKeys.stream().map(key -> "annotation " + key),
            kinds.stream().flatMap(Kept::phrases))
        .distinct()
        .sorted()
        .toList();
  }

  private static Stream<String> phrases(CustomKind kind) {
    return (kind.fields().isEmpty() ? Stream.of("metadata") : kind.fields().stream())
        .map(field -> kind.apiVersion() + " " + kind.kind() + "." + field);
  }

  /** Returns the things that are not among some {@link #phrases}, in words; empty if none. */
  public String beyond(List<String> phrases) {
    return String.join(", ", phrases().stream().filter(each -> !phrases.contains(each)).toList());
  }
}
