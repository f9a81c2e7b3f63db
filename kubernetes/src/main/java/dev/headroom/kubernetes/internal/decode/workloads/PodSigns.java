package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells whether an object of an unknown kind seems to run pods. */
public final class PodSigns {
  private static final String KINDS =
      ".*(Cluster|Job|Deployment|(Stateful|Daemon|Replica)Set|Workflow|Run|VirtualMachine)";

  /** In lower case, as are the two below. */
  private static final List<String> TEMPLATE_ENDINGS =
      List.of("containers", "podspec", "podtemplate", "podtemplatespec", "jobtemplate");

  private static final List<String> COUNT_ENDINGS =
      List.of("replicas", "replicacount", "instances", "parallelism", "workers");
  private static final Set<String> COUNTS = Set.of("size", "count", "nodes", "members", "servers");

  private PodSigns() {}

  /** Returns the field that shows it, or null if none does. */
  public static @Nullable Value in(Value object) {
    Value sign = beside(object, Set.of());
    if (sign == null && object.has("objects")) {
      sign = below(object.get("objects"), 0);
    }
    Value kind = object.get("kind");
    return sign == null && Kind.isCustom(object) && kind.text().matches(KINDS) ? kind : sign;
  }

  /** Looks at the fields of {@code spec} other than some that are read. */
  public static @Nullable Value beside(Value object, Set<String> read) {
    Value spec = object.get("spec");
    for (Value field : spec.isMapping() ? spec.fields() : List.<Value>of()) {
      Value sign = read.contains(field.key()) ? null : below(field, 0);
      if (sign != null) {
        return sign;
      }
    }
    return null;
  }

  private static @Nullable Value below(Value field, int depth) {
    String key = field.key().toLowerCase(Locale.ROOT);
    if (!field.isMapping() && !field.isList()) {
      // Deeper down, a size is as likely that of a key or a buffer.
      boolean counts =
          COUNT_ENDINGS.stream().anyMatch(key::endsWith)
              || (COUNTS.contains(key) && (depth == 0 || !key.equals("size")));
      boolean image = (key.equals("image") || key.equals("imagename")) && field.isPresent();
      return image || (counts && field.text().matches("[1-9]\\d*")) ? field : null;
    }
    if ((field.size() > 0 && TEMPLATE_ENDINGS.stream().anyMatch(key::endsWith))
        || (key.equals("image") && (field.has("repository") || field.has("tag")))
        || ((key.equals("requests") || key.equals("limits") || key.equals("resources"))
            && (field.has("cpu") || field.has("memory") || field.has("nvidia.com/gpu")))) {
      return field;
    }
    for (Value child : field.isList() ? field.list() : field.fields()) {
      Value sign = below(child, depth + 1);
      if (sign != null) {
        return sign;
      }
    }
    return null;
  }
}
