package dev.headroom.cli.internal.report;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;

/** Writes a page for a terminal: the answer, the notes, then as much detail as a screen holds. */
final class TextWriter {
  private static final int SCREEN_ROWS = 24;
  private static final int SCREEN_TABLES = 4;
  private static final int SCREEN_WARNINGS = 5;
  private static final int MAX_CELL = 64;
  private static final int MAX_SENTENCE = 400;
  private static final int BAR_WIDTH = 10;

  private static final String BOLD = "1";
  private static final String DIM = "2";
  private static final String GOOD = "1;32";
  private static final String BAD = "1;31";
  private static final String WARNING = "33";
  private static final String ADDED = "36";

  private final Writer out;
  private final Style style;
  private final int screens;

  /** Text that may hold colour codes, and the columns that it takes on a screen. */
  private record Drawn(String text, int width) {}

  TextWriter(Writer out, Style style, int screens) {
    this.screens = screens;
    this.out = out;
    this.style = style;
  }

  void write(Page page, boolean passes, List<String> warnings) throws IOException {
    line(paint(passes ? GOOD : BAD, safe(page.answer(), MAX_SENTENCE)));
    for (String note : page.notes()) {
      line(safe(note, MAX_SENTENCE));
    }
    List<Table> tables = first(page.tables(), screens * SCREEN_TABLES);
    int rowsEach = rowsEach(tables);
    for (Table table : tables) {
      table(table, rowsEach);
    }
    if (tables.size() < page.tables().size()) {
      line("");
      more("", page.tables().size() - tables.size(), "table");
    }
    if (!warnings.isEmpty()) {
      line("");
      List<String> shown = first(warnings, SCREEN_WARNINGS);
      for (String warning : shown) {
        line(paint(WARNING, "Warning: ") + safe(warning, MAX_SENTENCE));
      }
      more("", warnings.size() - shown.size(), "warning");
    }
  }

  /** Shares a screen between tables; what the short ones do not need goes to the long ones. */
  private int rowsEach(List<Table> tables) {
    for (int cap = screens * SCREEN_ROWS; ; cap--) {
      int total = 0;
      for (Table table : tables) {
        total += Math.min(cap, table.rows().size());
      }
      if (total <= screens * SCREEN_ROWS) {
        return cap;
      }
    }
  }

  private void table(Table table, int maxRows) throws IOException {
    int columns = table.columns().size();
    List<List<Drawn>> lines = new ArrayList<>();
    List<Drawn> header = new ArrayList<>();
    for (int i = 0; i < columns; i++) {
      Drawn name = plain(table.heading(i, style.money()), MAX_CELL);
      header.add(new Drawn(paint(DIM, name.text()), name.width()));
    }
    lines.add(header);
    for (List<Cell> row : first(table.rows(), maxRows)) {
      List<Drawn> cells = new ArrayList<>();
      for (Cell cell : row) {
        cells.add(draw(cell, cells.size() == columns - 1 ? MAX_SENTENCE : MAX_CELL));
      }
      lines.add(cells);
    }
    int[] widths = new int[columns];
    boolean[] numeric = new boolean[columns];
    for (int i = 0; i < columns; i++) {
      numeric[i] = table.isNumeric(i);
      for (List<Drawn> cells : lines) {
        widths[i] = Math.max(widths[i], cells.get(i).width());
      }
    }
    line("");
    line(paint(BOLD, safe(table.title(), MAX_SENTENCE)));
    for (List<Drawn> cells : lines) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < columns; i++) {
        String padding = " ".repeat(widths[i] - cells.get(i).width());
        String cell = cells.get(i).text();
        text.append("  ").append(numeric[i] ? padding + cell : cell + padding);
      }
      line(text.toString().stripTrailing());
    }
    more("  ", table.rows().size() - (lines.size() - 1), "row");
  }

  private Drawn draw(Cell cell, int maxLength) {
    if (cell instanceof Cell.Fill fill) {
      String label = fill.label(style.unicode() ? "→" : ">");
      return fill.allocatable() == 0
          ? plain(label, maxLength)
          : bar(fill.fraction(fill.before()), fill.fraction(fill.after()), label);
    }
    if (cell instanceof Cell.Share share) {
      return bar(share.fraction(), share.fraction(), Words.number(share.count()));
    }
    return plain(cell.words(style.money()), maxLength);
  }

  /** Draws what stays, then what comes or goes, then what is free. */
  private Drawn bar(double before, double after, String label) {
    int kept = Cell.steps(Math.min(before, after), BAR_WIDTH);
    int changed = Cell.steps(Math.max(before, after), BAR_WIDTH) - kept;
    String glyphs = style.unicode() ? "█▓▒░" : "#+-.";
    String change = after > before ? glyphs.substring(1, 2) : glyphs.substring(2, 3);
    return new Drawn(
        glyphs.substring(0, 1).repeat(kept)
            + paint(after > before ? ADDED : WARNING, change.repeat(changed))
            + paint(DIM, glyphs.substring(3).repeat(BAR_WIDTH - kept - changed))
            + " "
            + label,
        BAR_WIDTH + 1 + label.length());
  }

  private Drawn plain(String text, int maxLength) {
    String shown = safe(text, maxLength);
    return new Drawn(shown, shown.codePointCount(0, shown.length()));
  }

  private String safe(String text, int maxLength) {
    return Escape.visible(style.all() ? text : Words.clip(text, maxLength));
  }

  private <T> List<T> first(List<T> items, int most) {
    return style.all() || items.size() <= most ? items : items.subList(0, most);
  }

  private void more(String indent, int hidden, String noun) throws IOException {
    if (hidden > 0) {
      line(indent + paint(DIM, "(" + Words.count(hidden, "more " + noun) + " with --all)"));
    }
  }

  private String paint(String code, String text) {
    return style.colour() && !text.isEmpty() ? "\033[" + code + "m" + text + "\033[0m" : text;
  }

  private void line(String text) throws IOException {
    out.write(text);
    out.write('\n');
  }
}
