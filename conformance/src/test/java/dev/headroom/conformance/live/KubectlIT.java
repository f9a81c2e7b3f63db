package dev.headroom.conformance.live;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The values that {@link KubeconfigTest} expects are kubectl's. */
class KubectlIT extends KubeconfigCases {
  @Override
  Command list(Path kubeconfig, Map<String, String> environment) throws Exception {
    String folders = System.getProperty("control-plane.bin", System.getenv("PATH"));
    Path kubectl =
        Arrays.stream(folders.split(File.pathSeparator))
            .map(each -> Path.of(each, "kubectl"))
            .filter(Files::isExecutable)
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("kubectl is not in " + folders));
    List<String> command = List.of(kubectl.toString(), "get", "--raw", "/api/v1/nodes");
    return Command.run(folder, kubeconfig, command, environment);
  }
}
