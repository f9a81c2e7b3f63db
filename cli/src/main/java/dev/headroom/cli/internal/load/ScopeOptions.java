package dev.headroom.cli.internal.load;

import dev.headroom.cli.internal.command.InputOptions;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.estimator.load.ScaleScope;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** Which workloads a factor applies to. */
final class ScopeOptions implements InputOptions {
  @Option(
      names = "--scale-only",
      paramLabel = "NAMESPACE/NAME",
      split = ",",
      hideParamSyntax = true,
      order = 53,
      description = "Apply the factor only to these workloads. Takes *, as in shop/*. Repeatable.")
  List<String> patterns = new ArrayList<>();

  @Option(
      names = "--scale-except",
      paramLabel = "NAMESPACE/NAME",
      split = ",",
      hideParamSyntax = true,
      order = 55,
      description = "Do not apply the factor to these workloads. Takes * too. Repeatable.")
  List<String> exceptions = new ArrayList<>();

  @Option(
      names = "--scale-only-autoscaled",
      order = 54,
      description = "Apply the factor only to workloads with an HPA or a ScaledObject.")
  boolean autoscaledOnly;

  /** What the input lacks to scale them. */
  final Set<String> unsimulated = new LinkedHashSet<>();

  @Override
  public Collection<String> unsimulated() {
    return unsimulated;
  }

  ScaleScope scope() {
    try {
      return new ScaleScope(patterns, exceptions, autoscaledOnly);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--scale-only or --scale-except: " + e.getMessage());
    }
  }
}
