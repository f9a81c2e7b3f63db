package dev.headroom.kubernetes.internal.encode;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Owner;
import dev.headroom.core.Requirement;
import dev.headroom.core.Resources;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds mappings for a JSON writer. */
final class Json {
  private Json() {}

  /** Returns a mapping from alternating keys and values, without those that are null or empty. */
  static Map<String, Object> of(@Nullable Object... keysAndValues) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      Object value = keysAndValues[i + 1];
      if (value != null
          && !value.equals("")
          && !value.equals(List.of())
          && !value.equals(Map.of())) {
        fields.put(String.valueOf(keysAndValues[i]), value);
      }
    }
    return fields;
  }

  static Map<String, Object> object(
      String apiVersion, String kind, Map<String, Object> metadata, @Nullable Object... rest) {
    Map<String, Object> object = of("apiVersion", apiVersion, "kind", kind, "metadata", metadata);
    object.putAll(of(rest));
    return object;
  }

  static <T> List<Object> each(Collection<T> items, Function<T, Object> encoder) {
    return items.stream().map(encoder).toList();
  }

  static Map<String, Object> amounts(Resources resources) {
    Map<String, Object> amounts = new LinkedHashMap<>();
    resources
        .names()
        .forEach(name -> amounts.put(name, Resources.format(name, resources.get(name))));
    return amounts;
  }

  /** Returns a constant as Kubernetes spells it: {@code NOT_IN} as {@code NotIn}. */
  static String word(@Nullable Enum<?> constant) {
    return constant == null
        ? ""
        : Arrays.stream(constant.name().split("_", -1))
            .map(part -> part.charAt(0) + part.substring(1).toLowerCase(Locale.ROOT))
            .collect(Collectors.joining());
  }

  static List<Object> requirements(List<Requirement> all) {
    return each(
        all, one -> of("key", one.key(), "operator", word(one.operator()), "values", one.values()));
  }

  /** Returns null for the selector that matches nothing. */
  static @Nullable Object selector(LabelSelector selector) {
    return selector.equals(LabelSelector.NOTHING)
        ? null
        : Map.of("matchExpressions", requirements(selector.requirements()));
  }

  static @Nullable Object nodes(@Nullable NodeSelector selector) {
    return selector == null
        ? null
        : Map.of("nodeSelectorTerms", each(selector.terms(), Json::nodeTerm));
  }

  static Object nodeTerm(NodeSelectorTerm term) {
    Map<String, Object> written = of("matchFields", requirements(term.fields()));
    written.put("matchExpressions", requirements(term.labels()));
    return written;
  }

  static List<Object> controlledBy(@Nullable Owner owner) {
    return owner == null
        ? List.of()
        : List.of(of("kind", owner.kind(), "name", owner.name(), "controller", true));
  }
}
