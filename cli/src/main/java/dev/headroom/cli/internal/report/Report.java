package dev.headroom.cli.internal.report;

/** The answer to one question. Only the view that the chosen format needs is ever built. */
public interface Report {
  /** Returns whether everything asked for fits, which is what {@code --check} tests. */
  boolean passes();

  /** Returns the view for people, which becomes text or HTML. */
  Page page();

  /** Returns the view for scripts, which becomes JSON or YAML. The writer adds the warnings. */
  Fields fields();
}
