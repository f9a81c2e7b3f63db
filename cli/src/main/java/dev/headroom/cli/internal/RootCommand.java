package dev.headroom.cli.internal;

import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** What {@code headroom} takes before a command, and the layout of help that commands inherit. */
@Command(
    name = "headroom",
    scope = ScopeType.INHERIT,
    versionProvider = RootCommand.Version.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    descriptionHeading = "%n",
    optionListHeading = "%nOptions:%n",
    commandListHeading = "",
    footerHeading = "%nExample:%n",
    description = "Answers Kubernetes capacity questions by simulating the scheduler.",
    footer = {
      "  headroom fit --cluster examples/cluster.yaml -f examples/web.yaml",
      "%nExit status: 0 answered, 1 --check failed, 2 bad usage or input, 3 any other failure."
    })
public final class RootCommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      order = 1000,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = RootCommand.class.getPackage().getImplementationVersion();
      return new String[] {"headroom " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
