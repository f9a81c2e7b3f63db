package dev.headroom.cli.internal.report;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** The answer to one question. Only the view that the chosen format needs is ever built. */
public interface Report {
  /** Returns whether everything asked for fits, which is what {@code --check} tests. */
  boolean passes();

  /** Returns the view for people, which becomes text, HTML or Markdown. */
  Page page();

  /** Returns how many screens of a terminal its tables may fill. */
  default int screens() {
    return 1;
  }

  /** Returns the view for scripts, which becomes JSON or YAML. The writer adds the warnings. */
  Fields fields();

  /** Writes the answer in Prometheus' text format, if its command offers that. */
  default void writeGauges(List<String> warnings, OutputStream out) throws IOException {
    throw new UnsupportedOperationException("this answer has no gauges");
  }
}
