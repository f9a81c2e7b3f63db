package dev.headroom.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files kept from release 0.1.0. */
final class Release {
  static final String FOLDER = "cli/src/test/resources/dev/headroom/cli/release-0.1.0/";

  private Release() {}

  /** Returns a file's lines, less comments and empty ones. */
  static List<String> lines(String file) throws IOException {
    return Files.readAllLines(Path.of(FOLDER, file)).stream()
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .toList();
  }

  /** Runs a line whose files are the release's, and asks for JSON. */
  static Run run(String line) {
    return Run.of(line.replaceAll("[\\w-]+\\.(json|yaml)", FOLDER + "$0") + " -o json");
  }
}
