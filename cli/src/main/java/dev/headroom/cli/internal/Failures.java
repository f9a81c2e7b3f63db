package dev.headroom.cli.internal;

import dev.headroom.cli.internal.report.Escape;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.cli.internal.terminal.EscapedLog;
import dev.headroom.cli.internal.terminal.ExitStatus;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.kubernetes.InvalidInputException;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever went wrong into a line on standard error and an exit status. */
final class Failures {
  private static final int MAX_MESSAGE_LENGTH = 2000;

  private Failures() {}

  static int report(Throwable failure, PrintStream err) {
    if (failure instanceof CommandLine.ExecutionException && failure.getCause() != null) {
      return report(failure.getCause(), err);
    }
    if (System.getenv("HEADROOM_DEBUG") != null) {
      failure.printStackTrace(new EscapedLog(err));
    }
    err.println("error: " + Escape.visible(Words.clip(message(failure), MAX_MESSAGE_LENGTH)));
    if (failure instanceof ParameterException usage) {
      if (usage instanceof UnmatchedArgumentException unmatched
          && !unmatched.getSuggestions().isEmpty()) {
        err.println("Did you mean " + nearest(unmatched) + "?");
      }
      err.println("See '" + usage.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    }
    return isBadInput(failure) ? ExitStatus.BAD_INPUT : ExitStatus.FAILED;
  }

  /** Picocli lists the flags that start alike in no useful order. */
  private static String nearest(UnmatchedArgumentException unmatched) {
    char[] typed = unmatched.getUnmatched().get(0).toCharArray();
    List<String> known = unmatched.getSuggestions();
    return unmatched.isUnknownOption()
        ? Collections.min(
            known,
            Comparator.comparingInt((String flag) -> -Arrays.mismatch(typed, flag.toCharArray()))
                .thenComparingInt(String::length))
        : known.get(0);
  }

  private static boolean isBadInput(Throwable failure) {
    return failure instanceof ParameterException
        || failure instanceof UsageException
        || failure instanceof InvalidInputException
        || failure instanceof IllegalArgumentException
        || isOverflow(failure);
  }

  private static boolean isOverflow(Throwable failure) {
    return failure instanceof ArithmeticException
        && String.valueOf(failure.getMessage()).contains("overflow");
  }

  private static String message(Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      return "out of memory in a heap of "
          + (Runtime.getRuntime().maxMemory() >> 20)
          + " MB; allow more, for example with HEADROOM_OPTS=-Xmx4g";
    }
    if (isOverflow(failure)) {
      return "the quantities in the input add up to more than 64 bits can hold ("
          + failure.getMessage()
          + ")";
    }
    if (failure instanceof UncheckedIOException && failure.getCause() != null) {
      return Objects.requireNonNullElse(failure.getMessage(), failure.getCause().toString());
    }
    boolean expected = isBadInput(failure) || failure instanceof IOException;
    return expected && failure.getMessage() != null
        ? failure.getMessage()
        : failure + "; set HEADROOM_DEBUG=1 for the stack trace";
  }
}
