package dev.headroom.cli.internal.load;

import dev.headroom.cli.internal.command.ClusterQuestion;
import dev.headroom.cli.internal.command.LimitOptions;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.estimator.load.ScaleLimit;
import dev.headroom.estimator.load.ScaleLimitFinder;
import dev.headroom.estimator.load.ScaleLimitRequest;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "max-scale",
    description = "By what factor can the running workloads grow, and what runs out first?",
    footer = "  headroom max-scale --cluster examples/cluster.yaml --scale-only 'shop/*'")
public final class MaxScaleCommand extends ClusterQuestion {
  private static final int USUAL_DEPTH = 5;

  @Option(
      names = "--at-least",
      paramLabel = "FACTOR",
      order = 10,
      description = "The factor that --check asks for. Default: any above 1.")
  @Nullable Double atLeast;

  @Mixin final ScopeOptions only = new ScopeOptions();
  @Mixin final LimitOptions work = new LimitOptions();

  public MaxScaleCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  protected Report ask(Progress progress) throws IOException {
    if (atLeast != null && (atLeast < 1 || !Double.isFinite(atLeast))) {
      throw new UsageException("--at-least must be 1 or more, but is " + atLeast);
    }
    ScaleLimitRequest request =
        new ScaleLimitRequest(only.scope(), all ? Integer.MAX_VALUE : USUAL_DEPTH, scheduler.now);
    Subject subject = load(List.of(), progress);
    ScaleLimit limit =
        new ScaleLimitFinder(subject.checker(), work.limits()).find(subject.cluster(), request);
    warnings.addAll(limit.warnings());
    only.unsimulated.addAll(limit.unsimulated());
    return new MaxScaleReport(limit, atLeast);
  }
}
