package dev.headroom.cli.internal.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The inline pictures of an HTML report. */
final class Svg {
  static final int STEPS = 100;

  private Svg() {}

  /** Draws what stays, then what comes or goes. */
  static String bar(Cell.Fill fill) {
    int before = Cell.steps(fill.fraction(fill.before()), STEPS);
    int after = Cell.steps(fill.fraction(fill.after()), STEPS);
    return bar(
        rect(after > before ? "added" : "freed", Math.max(before, after))
            + rect("kept", Math.min(before, after)));
  }

  static String bar(Cell.Share share) {
    return bar(rect("share", Cell.steps(share.fraction(), STEPS)));
  }

  static String bar(String rects) {
    return "<svg aria-hidden=\"true\">" + rects + "</svg>";
  }

  static String rect(String kind, int percent) {
    return percent == 0
        ? ""
        : "<rect class=\"" + kind + "\" width=\"" + percent + "%\" height=\"100%\"/>";
  }

  /** Draws all of a table's nodes at a glance, before and after, for each resource that it has. */
  static String overview(Table table) {
    List<Cell> first = table.rows().get(0);
    Map<Integer, List<Cell.Fill>> columns = new TreeMap<>();
    for (int i = 0; i < first.size(); i++) {
      if (first.get(i) instanceof Cell.Fill) {
        columns.put(i, new ArrayList<>());
      }
    }
    if (columns.isEmpty() || !(first.get(0) instanceof Cell.Machine)) {
      return "";
    }
    for (List<Cell> row : table.rows()) {
      columns.forEach((index, fills) -> fills.add((Cell.Fill) row.get(index)));
    }
    StringBuilder html = new StringBuilder("<div class=\"overview\">\n");
    boolean adds = false;
    boolean frees = false;
    for (List<Cell.Fill> fills : columns.values()) {
      List<Cell.Fill> offered = fills.stream().filter(fill -> fill.allocatable() > 0).toList();
      if (!offered.isEmpty()) {
        boolean changes = offered.stream().anyMatch(fill -> fill.before() != fill.after());
        adds |= offered.stream().anyMatch(fill -> fill.after() > Math.max(0, fill.before()));
        frees |= offered.stream().anyMatch(fill -> fill.before() > Math.max(0, fill.after()));
        html.append("<div><h3>").append(Escape.html(offered.get(0).resource())).append("</h3>");
        html.append(skyline(changes ? "Before" : "Now", "freed", offered, Cell.Fill::before));
        html.append(changes ? skyline("After", "added", offered, Cell.Fill::after) : "");
        html.append("</div>\n");
      }
    }
    Map<String, String> tones = new LinkedHashMap<>();
    tones.put("kept", adds || frees ? "requests that stay" : "requested");
    if (adds) {
      tones.put("added", "added");
    }
    if (frees) {
      tones.put("freed", "freed");
    }
    tones.put("free", "not requested");
    return html + "</div>\n" + legend("Each column is a node, fullest first.", tones);
  }

  /** Draws one side: what stays, and above it what only this side has. */
  private static String skyline(
      String side, String tone, List<Cell.Fill> fills, ToLongFunction<Cell.Fill> amount) {
    ToIntFunction<Cell.Fill> whole =
        fill -> Cell.steps(fill.fraction(amount.applyAsLong(fill)), STEPS);
    ToIntFunction<Cell.Fill> kept =
        fill -> Cell.steps(fill.fraction(Math.min(fill.before(), fill.after())), STEPS);
    List<Cell.Fill> nodes =
        fills.stream()
            .filter(fill -> amount.applyAsLong(fill) != Cell.Fill.ABSENT)
            .sorted(Comparator.comparingInt(whole).thenComparingInt(kept).reversed())
            .toList();
    String caption = side + ": " + Words.count(nodes.size(), "node");
    if (!nodes.isEmpty()) {
      double requested =
          nodes.stream().mapToDouble(fill -> (double) amount.applyAsLong(fill)).sum();
      double allocatable = nodes.stream().mapToDouble(fill -> (double) fill.allocatable()).sum();
      caption += ", " + Words.percent(requested, allocatable) + "% requested";
    }
    String shapes =
        columns("free", nodes.stream().mapToInt(fill -> STEPS).toArray())
            + columns(
                tone,
                nodes.stream()
                    .mapToInt(
                        fill ->
                            whole.applyAsInt(fill) > kept.applyAsInt(fill)
                                ? whole.applyAsInt(fill)
                                : 0)
                    .toArray())
            + columns("kept", nodes.stream().mapToInt(kept).toArray());
    return "<figure>"
        + chart(caption, fills.size(), nodes.size(), shapes)
        + "<figcaption>"
        + caption
        + "</figcaption></figure>";
  }

  /** Draws columns as one outline, in which neighbours of one height share a stroke. */
  static String columns(String tone, int[] heights) {
    if (IntStream.of(heights).allMatch(height -> height == 0)) {
      return "";
    }
    StringBuilder outline = new StringBuilder("M0 " + STEPS);
    for (int i = 1; i <= heights.length; i++) {
      if (i == heights.length || heights[i] != heights[i - 1]) {
        outline.append('V').append(STEPS - heights[i - 1]).append('H').append(i);
      }
    }
    return "<path class=\"" + tone + "\" d=\"" + outline + "V" + STEPS + "z\"/>";
  }

  /** Frames some columns in room for at least as many, and sets them apart if they are few. */
  static String chart(String label, int room, int columns, String shapes) {
    StringBuilder gaps = new StringBuilder();
    for (int column = 1; column < columns && room <= STEPS; column++) {
      gaps.append('M').append(column).append(" 0v").append(STEPS);
    }
    return "<svg role=\"img\" preserveAspectRatio=\"none\" aria-label=\""
        + (label + "\" viewBox=\"0 0 " + room + " " + STEPS + "\">" + shapes)
        + ("<path class=\"gaps\" d=\"" + gaps + "\"/></svg>");
  }

  /** Says what each of some tones means. */
  static String legend(String remark, Map<String, String> tones) {
    StringBuilder html = new StringBuilder("<p class=\"legend\">");
    tones.forEach(
        (tone, name) ->
            html.append("<span><i class=\"" + tone + "\"></i>" + Escape.html(name) + "</span> "));
    return html + remark + "</p>\n";
  }
}
