package dev.headroom.conformance.live;

import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.kubernetes.LiveCluster;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Headroom reads kubeconfigs as kubectl does. */
class KubeconfigTest extends KubeconfigCases {
  @Override
  Command list(Path kubeconfig, Map<String, String> environment) throws Exception {
    if (!environment.isEmpty()) {
      return Command.run(folder, kubeconfig, Command.headroom(folder, "dump"), environment);
    }
    try (LiveCluster live = LiveCluster.connect(kubeconfig, null)) {
      KubernetesReader.readCluster(List.of(live.input()));
      return new Command(0, "", "");
    } catch (InvalidInputException | UncheckedIOException e) {
      return new Command(1, "", e.getMessage());
    }
  }
}
