package dev.headroom.kubernetes;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.Quantity;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;

/**
 * Targets for Jazzer: run it with {@code --target_class=dev.headroom.kubernetes.Fuzzing$Documents}
 * or either of the others. Any input must be read or refused, and nothing else may be thrown.
 */
public final class Fuzzing {
  private Fuzzing() {}

  public static final class Documents {
    private static final Cluster CLUSTER =
        KubernetesReader.readCluster(Fixtures.input("every-kind.yaml"));

    public static void fuzzerTestOneInput(byte[] data) {
      Supplier<List<Input>> input = () -> List.of(Input.of("in", new ByteArrayInputStream(data)));
      orRefused(() -> KubernetesReader.readWorkloads(CLUSTER, input.get(), "shop"));
      orRefused(() -> KubernetesReader.readNodeGroups(input.get(), warning -> {}));
      Cluster cluster = orRefused(() -> KubernetesReader.readCluster(input.get()));
      if (cluster != null) {
        ByteArrayOutputStream dump = new ByteArrayOutputStream();
        try {
          Dump.write(input.get(), dump);
        } catch (InvalidInputException refused) {
          return;
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        Cluster again =
            KubernetesReader.readCluster(
                List.of(Input.of("dump", new ByteArrayInputStream(dump.toByteArray()))));
        if (!again.nodes().equals(cluster.nodes()) || !again.pods().equals(cluster.pods())) {
          throw new AssertionError("the dump reads as another cluster");
        }
      }
    }
  }

  public static final class Selectors {
    public static void fuzzerTestOneInput(byte[] data) {
      orRefused(
          () ->
              KubernetesReader.parseSelector(new String(data, StandardCharsets.UTF_8))
                  .matches(Labels.of("a", "1")));
    }
  }

  public static final class Quantities {
    public static void fuzzerTestOneInput(byte[] data) {
      Quantity quantity;
      try {
        quantity = Quantity.parse(new String(data, StandardCharsets.UTF_8));
      } catch (IllegalArgumentException refused) {
        return;
      }
      if (!Quantity.parse(quantity.toString()).equals(quantity)) {
        throw new AssertionError(quantity + " reads back as another quantity");
      }
    }
  }

  private static <T> T orRefused(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (InvalidInputException refused) {
      return null;
    }
  }
}
