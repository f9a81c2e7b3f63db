package dev.headroom.conformance.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.cli.Main;
import dev.headroom.conformance.plane.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What the command line did, in a process of its own. */
record Command(int status, String out, String err) {
  static Command run(Path folder, Path kubeconfig, String line) throws Exception {
    return run(folder, kubeconfig, headroom(folder, line), Map.of());
  }

  static List<String> headroom(Path folder, String line) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(line.split(" ")));
    return command;
  }

  /** Runs in a folder that is also its home, so that it can find no other kubeconfig. */
  static Command run(
      Path folder, Path kubeconfig, List<String> command, Map<String, String> environment)
      throws Exception {
    Path out = folder.resolve("stdout");
    Path err = folder.resolve("stderr");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().clear();
    builder.environment().put("KUBECONFIG", kubeconfig.toString());
    builder.environment().put("HOME", folder.toString());
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("%s ends", command).isTrue();
    } finally {
      process.destroyForcibly();
    }
    return new Command(process.exitValue(), Files.readString(out), Files.readString(err));
  }

  /** Returns the output of a command that must have answered. */
  String answer() {
    assertThat(status).as(err).isZero();
    return out;
  }

  JsonNode json() throws IOException {
    return Manifests.JSON.readTree(answer());
  }
}
