package dev.headroom.cli.internal.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** The inline pictures of an HTML report. */
final class Svg {
  private static final int STEPS = 100;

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

  private static String bar(String rects) {
    return "<svg aria-hidden=\"true\">" + rects + "</svg>";
  }

  private static String rect(String kind, int percent) {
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
    if (columns.isEmpty()) {
      return "";
    }
    for (List<Cell> row : table.rows()) {
      columns.forEach((index, fills) -> fills.add((Cell.Fill) row.get(index)));
    }
    StringBuilder html = new StringBuilder("<div class=\"overview\">\n");
    for (List<Cell.Fill> fills : columns.values()) {
      List<Cell.Fill> offered = fills.stream().filter(fill -> fill.allocatable() > 0).toList();
      if (!offered.isEmpty()) {
        html.append("<div><h3>").append(Escape.html(offered.get(0).resource())).append("</h3>");
        html.append(skyline("Before", "kept", offered, Cell.Fill::before));
        if (offered.stream().anyMatch(fill -> fill.before() != fill.after())) {
          html.append(skyline("After", "added", offered, Cell.Fill::after));
        }
        html.append("</div>\n");
      }
    }
    return html
        + """
        </div>
        <p class="legend">Each column above is a node, fullest first. Requests below:
        <i class="kept"></i>unchanged <i class="added"></i>added <i class="freed"></i>freed</p>
        """;
  }

  /** Nodes of one height share a step of the outline, so its size does not grow with theirs. */
  private static String skyline(
      String side, String kind, List<Cell.Fill> fills, ToLongFunction<Cell.Fill> amount) {
    int[] nodesByHeight = new int[STEPS + 1];
    int nodes = 0;
    double requested = 0;
    double allocatable = 0;
    for (Cell.Fill fill : fills) {
      long value = amount.applyAsLong(fill);
      if (value != Cell.Fill.ABSENT) {
        nodesByHeight[Cell.steps(fill.fraction(value), STEPS)]++;
        nodes++;
        requested += (double) value;
        allocatable += (double) fill.allocatable();
      }
    }
    StringBuilder outline = new StringBuilder("M0 " + STEPS);
    for (int height = STEPS; height > 0; height--) {
      if (nodesByHeight[height] > 0) {
        outline.append('V').append(STEPS - height).append('h').append(nodesByHeight[height]);
      }
    }
    StringBuilder gaps = new StringBuilder();
    for (int node = 1; node < nodes && fills.size() <= STEPS; node++) {
      gaps.append('M').append(node).append(" 0v").append(STEPS);
    }
    String caption = side + ": " + Words.count(nodes, "node");
    if (nodes > 0) {
      caption += ", " + Words.percent(requested, allocatable) + "% requested";
    }
    return "<figure><svg role=\"img\" preserveAspectRatio=\"none\" aria-label=\""
        + (caption + "\" viewBox=\"0 0 " + fills.size() + " " + STEPS + "\">")
        + ("<rect class=\"free\" height=\"" + STEPS + "\" width=\"" + nodes + "\"/>")
        + ("<path class=\"" + kind + "\" d=\"" + outline + "V" + STEPS + "z\"/>")
        + ("<path class=\"gaps\" d=\"" + gaps + "\"/>")
        + ("</svg><figcaption>" + caption + "</figcaption></figure>");
  }
}
