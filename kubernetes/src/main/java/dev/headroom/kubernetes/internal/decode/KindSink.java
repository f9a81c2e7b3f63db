package dev.headroom.kubernetes.internal.decode;

import dev.headroom.kubernetes.internal.syntax.Fields;
import dev.headroom.kubernetes.internal.syntax.ObjectSink;
import dev.headroom.kubernetes.internal.syntax.Spelling;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Hands on the objects of some kinds, and skips all others. */
public final class KindSink implements ObjectSink {
  private final Map<String, Kind> byName = new LinkedHashMap<>();

  /** Kinds of other groups whose name is taken. They read the same fields. */
  private final List<Kind> namesakes = new ArrayList<>();

  private final List<Kind> kinds;
  private final Set<String> taken = new LinkedHashSet<>();
  private final Fields anyKind;
  private final BiConsumer<Kind, Value> each;

  public KindSink(List<Kind> kinds, BiConsumer<Kind, Value> each) {
    Set<String> topLevel = new LinkedHashSet<>();
    for (Kind kind : kinds) {
      Kind earlier = byName.put(kind.name(), kind);
      if (earlier != null && !earlier.group().equals(kind.group())) {
        namesakes.add(earlier);
      }
      topLevel.addAll(kind.fields().names());
    }
    this.anyKind = Fields.of(String.join(" ", topLevel));
    this.kinds = kinds;
    this.each = each;
  }

  /** Returns a sink that decodes each object. */
  public static KindSink decoding(List<Kind> kinds, Decoded into) {
    return new KindSink(kinds, (kind, object) -> kind.decoder().decode(object, into));
  }

  public List<Kind> kinds() {
    return kinds;
  }

  /** Returns the kinds of which an object has been handed on. */
  public Set<String> taken() {
    return taken;
  }

  @Override
  public @Nullable Fields fields(String name) {
    Kind kind = byName.get(name);
    return kind == null ? null : kind.fields();
  }

  @Override
  public Fields anyKind() {
    return anyKind;
  }

  /** Returns whether an object is of one of the kinds, and no namesake. */
  public boolean includes(String name, Value object) {
    return kindOf(name, object) != null;
  }

  private @Nullable Kind kindOf(String name, Value object) {
    Kind kind = byName.get(name);
    if (kind == null || kind.includes(object)) {
      return kind;
    }
    return namesakes.stream()
        .filter(each -> each.name().equals(name) && each.includes(object))
        .findFirst()
        .orElse(null);
  }

  @Override
  public void accept(String name, Value object) {
    Kind kind = kindOf(name, object);
    if (kind != null) {
      taken.add(name);
      each.accept(kind, kind.condense(object));
    } else if (!byName.containsKey(name)) {
      skipped(name, object);
    }
  }

  /** A mistyped kind looks like an unrelated one, and would otherwise vanish without a word. */
  @Override
  public void skipped(String name, Value object) {
    String meant = Spelling.nearest(name, byName.keySet());
    if (meant != null && includes(meant, object)) {
      object.get("kind").unsimulated("unknown kind, skipped; did you mean " + meant + "?");
    }
  }
}
