package dev.headroom.cli.internal.report;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.StringJoiner;

/**
 * Writes a page as one HTML file, with no script and nothing to fetch. A browser lays out nothing
 * inside a closed {@code <details>}, yet searches it; so long tables are folded into such parts.
 */
final class HtmlWriter {
  private static final int OPEN_ROWS = 25;
  private static final int ROWS_PER_PART = 250;
  private static final int OPEN_TABLES = 12;
  private static final int MAX_ROWS_PER_TABLE = 10_000;
  private static final int MAX_ROWS = 30_000;

  private final Writer out;
  private final Style style;
  private int rowsLeft = MAX_ROWS;

  HtmlWriter(Writer out, Style style) {
    this.out = out;
    this.style = style;
  }

  void write(Page page, boolean passes, List<String> warnings) throws IOException {
    out.write(
        """
        <!DOCTYPE html>
        <html lang="en">
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        """);
    element("title", "Headroom: " + page.answer());
    try (InputStream css = requireNonNull(HtmlWriter.class.getResourceAsStream("report.css"))) {
      out.write(
          "<style>\n" + new String(css.readAllBytes(), StandardCharsets.UTF_8) + "</style>\n");
    }
    out.write("<header class=\"" + (passes ? "passes" : "fails") + "\">\n");
    element("h1", page.answer());
    for (String note : page.notes()) {
      element("p", note);
    }
    out.write("</header>\n<main>\n");
    if (!warnings.isEmpty()) {
      out.write("<div class=\"warnings\">\n");
      section(
          Table.of("Warnings", List.of("Warning"), warnings, text -> List.of(Cell.text(text))),
          true);
      out.write("</div>\n");
    }
    for (int i = 0; i < page.tables().size(); i++) {
      section(page.tables().get(i), i < OPEN_TABLES);
    }
    out.write("</main>\n</html>\n");
  }

  private void section(Table table, boolean open) throws IOException {
    int size = table.rows().size();
    out.write(open ? "<details class=\"section\" open>" : "<details class=\"section\">");
    out.write("<summary><h2>" + Escape.html(table.title()) + "</h2></summary>\n");
    out.write(Svg.overview(table));
    int allowed = Math.max(OPEN_ROWS, Math.min(MAX_ROWS_PER_TABLE, rowsLeft));
    int shown = style.all() ? size : Math.min(size, allowed);
    rowsLeft = Math.max(0, rowsLeft - shown);
    rows(table, 0, Math.min(shown, OPEN_ROWS));
    out.write("<div class=\"parts\">");
    for (int from = OPEN_ROWS; from < shown; ) {
      int to = Math.min(shown, (from / ROWS_PER_PART + 1) * ROWS_PER_PART);
      out.write("<details class=\"part\">");
      element("summary", "Rows " + Words.number(from + 1L) + "–" + Words.number(to));
      rows(table, from, to);
      out.write("</details>\n");
      from = to;
    }
    out.write("</div>\n");
    if (shown < size) {
      element("p", Words.count(size - shown, "more row") + " with --all.");
    }
    out.write("</details>\n");
  }

  private void rows(Table table, int from, int to) throws IOException {
    out.write("<div class=\"scroll\"><table><thead><tr>");
    for (int i = 0; i < table.columns().size(); i++) {
      out.write(table.isNumeric(i) ? "<th class=\"figure\">" : "<th>");
      out.write(Escape.html(table.columns().get(i)));
    }
    out.write("<tbody>\n");
    for (List<Cell> row : table.rows().subList(from, to)) {
      out.write("<tr>");
      for (Cell cell : row) {
        out.write(cell(cell));
      }
      out.write('\n');
    }
    out.write("</table></div>\n");
  }

  private static String cell(Cell cell) {
    if (cell instanceof Cell.Fill fill) {
      return fill.allocatable() == 0
          ? "<td class=\"bar\">–"
          : "<td class=\"bar\" title=\""
              + Escape.html(amounts(fill))
              + "\">"
              + Svg.bar(fill)
              + fill.label(" → ");
    }
    if (cell instanceof Cell.Share share) {
      return "<td class=\"bar\">" + Svg.bar(share) + Words.number(share.count());
    }
    return cell instanceof Cell.Text words
        ? "<td>" + Escape.html(words.text())
        : "<td class=\"figure\">" + Escape.html(((Cell.Figure) cell).text());
  }

  private static String amounts(Cell.Fill fill) {
    StringJoiner sides = new StringJoiner(", ");
    if (fill.before() != Cell.Fill.ABSENT) {
      sides.add(Resources.format(fill.resource(), fill.before()) + " before");
    }
    if (fill.after() != Cell.Fill.ABSENT) {
      sides.add(Resources.format(fill.resource(), fill.after()) + " after");
    }
    return sides + ", of " + Resources.format(fill.resource(), fill.allocatable());
  }

  private void element(String tag, String text) throws IOException {
    out.write("<" + tag + ">" + Escape.html(text) + "</" + tag + ">\n");
  }
}
