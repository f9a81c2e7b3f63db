package dev.headroom.cli.internal;

import dev.headroom.cli.Main;
import dev.headroom.cli.internal.terminal.ExitStatus;
import dev.headroom.cli.internal.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Asks the common questions once, about the examples. The launcher has the JVM archive the classes
 * that this loads, so that later runs need not read and verify them.
 */
public final class Rehearsal {
  private static final List<String> QUESTIONS =
      List.of(
          "fit -f web.yaml -f launch.yaml",
          "fit -f web.yaml --cluster - -o json",
          "fit -f launch.yaml --together -o yaml",
          "explain -f launch.yaml -o html",
          "scale-up -f launch.yaml",
          "scale-up -f launch.yaml --node-groups node-groups.yaml --packing tight -o json",
          "scale-down --node-groups node-groups.yaml",
          "report --node-groups node-groups.yaml",
          "rollout -f web.yaml",
          "drain -l pool=general-a --replace",
          "outage --each topology.kubernetes.io/zone");

  /** The examples are YAML, so this brings in the JSON parser. */
  private static final String JSON = "{\"kind\": \"Node\", \"metadata\": {\"name\": \"extra\"}}";

  private Rehearsal() {}

  /** Takes the folder of examples. */
  public static void main(String[] args) {
    rehearse(Path.of(args[0]), Terminal.ofProcess());
    Main.main(new String[] {"--help"});
  }

  /** Returns the highest exit status. */
  static int rehearse(Path examples, Terminal process) {
    int worst = ExitStatus.ANSWERED;
    for (String question : QUESTIONS) {
      List<String> args = new ArrayList<>();
      for (String word : (question + " --cluster cluster.yaml").split(" ", -1)) {
        args.add(word.endsWith(".yaml") ? examples.resolve(word).toString() : word);
      }
      Terminal silent =
          new Terminal(
              new ByteArrayInputStream(JSON.getBytes(StandardCharsets.UTF_8)),
              OutputStream.nullOutputStream(),
              process.err(),
              true,
              true,
              false);
      worst = Math.max(worst, Cli.run(silent, args.toArray(new String[0])));
    }
    return worst;
  }
}
