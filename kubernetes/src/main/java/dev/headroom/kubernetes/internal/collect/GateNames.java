package dev.headroom.kubernetes.internal.collect;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Features;
import dev.headroom.kubernetes.internal.syntax.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Tells a mistyped feature gate from one of the many that have no bearing on scheduling. */
public final class GateNames {
  private static final Set<String> ALL = load();

  private GateNames() {}

  private static Set<String> load() {
    try (InputStream in = requireNonNull(GateNames.class.getResourceAsStream("other-gates.txt"))) {
      Set<String> all = new TreeSet<>(Features.knownGates());
      new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .forEach(line -> all.addAll(List.of(line.split(" "))));
      return all;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void require(String name) {
    if (!ALL.contains(name)) {
      String meant = Spelling.nearest(name, ALL);
      throw new IllegalArgumentException(
          ("Kubernetes 1." + Features.OLDEST + " to 1." + Features.NEWEST)
              + (" have no feature gate " + name)
              + (meant == null ? "" : "; did you mean " + meant + "?"));
    }
  }
}
