package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.kubernetes.internal.syntax.Spool;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Finds the manifests that others refer to. Only the kinds that are asked for are unpacked. */
public final class ManifestIndex {
  private final Spool manifests;
  private final Map<String, Map<String, List<Value>>> indexes = new HashMap<>();

  public ManifestIndex(Spool manifests) {
    this.manifests = manifests;
  }

  List<Value> named(String kind, String name) {
    return index(kind, "", each -> each.get("metadata").get("name").text())
        .getOrDefault(name, List.of());
  }

  List<Value> labelled(String kind, String key, String value) {
    return index(kind, "label " + key, each -> each.get("metadata").get("labels").get(key).text())
        .getOrDefault(value, List.of());
  }

  private Map<String, List<Value>> index(String kind, String by, Function<Value, String> key) {
    return indexes.computeIfAbsent(
        kind + " " + by,
        unused -> {
          Map<String, List<Value>> index = new HashMap<>();
          manifests.drain(
              each -> {
                if (each.get("kind").text().equals(kind)) {
                  index.computeIfAbsent(key.apply(each), absent -> new ArrayList<>()).add(each);
                }
              });
          return index;
        });
  }
}
