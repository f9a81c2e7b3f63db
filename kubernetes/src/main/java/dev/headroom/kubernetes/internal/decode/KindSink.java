package dev.headroom.kubernetes.internal.decode;

import dev.headroom.kubernetes.internal.syntax.Fields;
import dev.headroom.kubernetes.internal.syntax.ObjectSink;
import dev.headroom.kubernetes.internal.syntax.Spelling;
import dev.headroom.kubernetes.internal.syntax.Value;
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
  private final Fields anyKind;
  private final BiConsumer<Kind, Value> each;

  public KindSink(List<Kind> kinds, BiConsumer<Kind, Value> each) {
    Set<String> topLevel = new LinkedHashSet<>();
    for (Kind kind : kinds) {
      byName.put(kind.name(), kind);
      topLevel.addAll(kind.fields().names());
    }
    this.anyKind = Fields.of(String.join(" ", topLevel));
    this.each = each;
  }

  /** Returns a sink that decodes each object. */
  public static KindSink decoding(List<Kind> kinds, Decoded into) {
    return new KindSink(kinds, (kind, object) -> kind.decoder().decode(object, into));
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

  @Override
  public void accept(String name, Value object) {
    Kind kind = byName.get(name);
    if (kind != null && kind.includes(object)) {
      each.accept(kind, object);
    } else if (kind == null) {
      skipped(name, object);
    }
  }

  /** A mistyped kind looks like an unrelated one, and would otherwise vanish without a word. */
  @Override
  public void skipped(String name, Value object) {
    Kind meant = byName.get(Spelling.nearest(name, byName.keySet()));
    if (meant != null && meant.includes(object)) {
      object.get("kind").warn("unknown kind, skipped; did you mean " + meant.name() + "?");
    }
  }
}
