package dev.headroom.cli.internal.report;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What a {@link Table} holds, by which HTML and Markdown place and draw it. A terminal ignores it.
 */
public sealed interface Layout {
  /** What the answer rests on. It comes first. */
  Layout FINDINGS = new Plain(false);

  /** A list for looking things up. It comes last, and folded. */
  Layout APPENDIX = new Plain(true);

  /** Rows, and nothing drawn. */
  record Plain(boolean folded) implements Layout {}

  /**
   * Nodes, which follow the findings.
   *
   * @param changed how many of the first rows the answer changes. The rest are folded away
   */
  record Nodes(int changed) implements Layout {}

  /** One row a step, in order, with its number in the first column. The series are stacked. */
  record Steps(List<Series> series) implements Layout {
    double total(int step) {
      return series.stream().mapToDouble(each -> each.amounts().get(step)).sum();
    }
  }

  /** An amount for each step, with its name in the legend. */
  record Series(String name, Tone tone, List<Double> amounts) {
    /** Returns one amount for each of some steps. */
    public static <T> Series of(String name, Tone tone, List<T> steps, ToDoubleFunction<T> amount) {
      return new Series(name, tone, steps.stream().map(amount::applyAsDouble).toList());
    }
  }

  /** The colours of all charts, by what they mean. */
  enum Tone {
    KEPT,
    ADDED,
    FREED,
    STUCK
  }
}
