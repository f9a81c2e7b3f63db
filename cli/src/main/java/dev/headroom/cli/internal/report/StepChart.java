package dev.headroom.cli.internal.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Draws steps to one scale: all of them side by side, and each as a bar in its row. */
final class StepChart {
  private final Layout.Steps steps;
  private final int count;
  private final double highest;

  StepChart(Layout.Steps steps, int count) {
    this.steps = steps;
    this.count = count;
    this.highest = IntStream.range(0, count).mapToDouble(steps::total).max().orElse(0);
  }

  /** Returns where each series ends in a step's stack. Whatever is above 0 shows. */
  private int[] tops(int step) {
    int[] tops = new int[steps.series().size()];
    double sum = 0;
    for (int i = 0; i < tops.length; i++) {
      double amount = steps.series().get(i).amounts().get(step);
      sum += amount;
      tops[i] = amount <= 0 ? 0 : Cell.steps(sum / highest, Svg.STEPS);
    }
    return tops;
  }

  String bar(int step) {
    int[] tops = tops(step);
    StringBuilder rects = new StringBuilder();
    for (int i = tops.length - 1; i >= 0; i--) {
      rects.append(Svg.rect(Words.of(steps.series().get(i).tone()), tops[i]));
    }
    return Svg.bar(rects.toString());
  }

  String overview() {
    List<int[]> stacks = IntStream.range(0, count).mapToObj(this::tops).toList();
    StringBuilder shapes = new StringBuilder();
    Map<String, String> legend = new LinkedHashMap<>();
    for (int i = 0; i < steps.series().size(); i++) {
      Layout.Series series = steps.series().get(i);
      int layer = i;
      int[] heights = stacks.stream().mapToInt(tops -> tops[layer]).toArray();
      if (IntStream.of(heights).sum() > 0) {
        shapes.insert(0, Svg.columns(Words.of(series.tone()), heights));
        legend.put(Words.of(series.tone()), series.name());
      }
    }
    // One step is its own row.
    String chart =
        count < 2
            ? ""
            : "<figure class=\"timeline\" style=\"max-width: "
                + 4L * count
                + "rem\">"
                + Svg.chart("The steps, in order", count, count, shapes.toString())
                + "</figure>\n";
    return chart + Svg.legend(count < 2 ? "" : "Each column is a step, in order.", legend);
  }
}
