package dev.headroom.kubernetes.internal.decode.workloads;

import static java.util.Objects.requireNonNull;

import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.KindSink;
import dev.headroom.kubernetes.internal.syntax.ObjectReader;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table of kinds: a user's rows, and beneath them those of {@code workload-kinds.yaml}. */
public final class WorkloadKinds {
  private static final String RESOURCE = "workload-kinds.yaml";
  private static final String ANY = "*";

  /** Read on first use, so that manifests of Kubernetes' own controllers do not wait for it. */
  private static final class BuiltIn {
    static final WorkloadKinds TABLE = read();

    private static WorkloadKinds read() {
      WorkloadKinds table = new WorkloadKinds();
      Warnings warnings = new Warnings();
      try (InputStream in = requireNonNull(WorkloadKinds.class.getResourceAsStream(RESOURCE))) {
        new ObjectReader(table.sink(), "", warnings).readWhole(RESOURCE, in);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      for (String warning : warnings.drain()) {
        throw new IllegalStateException(warning);
      }
      return table;
    }
  }

  private final Map<String, WorkloadKind> rows = new HashMap<>();

  /** Returns a sink that adds rows. */
  public KindSink sink() {
    return new KindSink(List.of(WorkloadKind.KIND), (kind, row) -> add(row));
  }

  private void add(Value row) {
    row.get("apiVersion").oneOf("", Kind.OWN_VERSION);
    Value spec = row.get("spec");
    Value group = spec.get("group").required();
    if (group.text().contains("/")) {
      throw group.error("must be an API group without its version, such as example.com");
    }
    if (spec.get("kinds").required().list().isEmpty()) {
      throw spec.get("kinds").error("must list at least one kind");
    }
    WorkloadKind decoded = new WorkloadKind(spec);
    spec.get("kinds").texts().forEach(kind -> rows.put(group.text() + "/" + kind, decoded));
  }

  /** Returns the row for an object's kind, or null. */
  public @Nullable WorkloadKind find(Value object) {
    WorkloadKind own = row(object);
    return own != null ? own : BuiltIn.TABLE.row(object);
  }

  private @Nullable WorkloadKind row(Value object) {
    String group = Kind.groupOf(object) + "/";
    return rows.getOrDefault(group + object.get("kind").text(), rows.get(group + ANY));
  }
}
