package dev.headroom.kubernetes.internal.syntax;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a table in CSV, as spreadsheets save it, one row at a time. */
public final class Rows {
  private static final int HEAD = 1 << 16;
  private static final int FIRST_LINES = 4;
  private static final int MOST_COLUMNS = InputLimits.RESOURCES;
  private static final Pattern DECIMAL_COMMA = Pattern.compile("(\\p{Sc}?\\h?\\d+),(\\d+\\D{0,3})");

  private final Source source;
  private final Function<Value, String> naming;
  private final List<String> columns = new ArrayList<>();

  private Rows(Source source, Function<Value, String> naming) {
    this.source = source;
    this.naming = naming;
  }

  /**
   * Hands on each row that is not blank, as a mapping of its cells that are not.
   *
   * @param naming gives a heading the key of its column's cells, or an empty one to skip them
   */
  public static void read(
      String name,
      InputStream raw,
      Warnings warnings,
      Function<Value, String> naming,
      Consumer<Value> each)
      throws IOException {
    Source source = new Source(name, "", warnings, new Sharing());
    new Rows(source, naming).read(new BufferedReader(Formats.text(source, raw)), each);
  }

  private void read(BufferedReader text, Consumer<Value> each) throws IOException {
    char separator = separator(text);
    try {
      for (CsvRecord row :
          CsvReader.builder()
              .fieldSeparator(separator)
              .allowExtraFields(true)
              .allowMissingFields(true)
              .trimWhitespacesAroundQuotes(true)
              .maxBufferSize(InputLimits.TEXT)
              .ofCsvRecord(text)) {
        String first = row.getField(0);
        if (first.startsWith("#")
            || first.startsWith("sep=")
            || String.join("", row.getFields()).isBlank()) {
          continue;
        }
        if (columns.isEmpty()) {
          // A row with one cell above the headings is a title.
          if (row.getFields().stream().filter(cell -> !cell.isBlank()).count() > 1) {
            head(row);
          }
        } else {
          Value cells = cells(row, separator != ',');
          cells.check(
              () -> {
                each.accept(cells);
                return cells;
              });
        }
      }
    } catch (CsvParseException e) {
      throw source.error(0, "is no table in CSV: " + e.getMessage());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Returns the separator that the first lines, comments apart, have most of. */
  private static char separator(BufferedReader text) throws IOException {
    char[] head = new char[HEAD];
    text.mark(HEAD);
    int length = Math.max(0, text.read(head));
    text.reset();
    String lines =
        new String(head, 0, length)
            .lines()
            .filter(each -> !each.isBlank() && !each.startsWith("#"))
            .limit(FIRST_LINES)
            .collect(Collectors.joining());
    return Stream.of(',', ';', '\t')
        .max(Comparator.comparingLong(mark -> lines.chars().filter(each -> each == mark).count()))
        .orElseThrow();
  }

  private void head(CsvRecord row) {
    int line = (int) row.getStartingLineNumber();
    if (row.getFieldCount() > MOST_COLUMNS) {
      throw source.error(line, InputLimits.passed(MOST_COLUMNS, "columns"));
    }
    for (String heading : row.getFields()) {
      String key =
          heading.isBlank()
              ? ""
              : naming.apply(new Value(source, null, "", line, Token.QUOTED, heading.strip()));
      if (!key.isEmpty() && columns.contains(key)) {
        throw source.error(line, "two columns give " + key);
      }
      columns.add(key);
    }
  }

  private Value cells(CsvRecord row, boolean decimalCommas) {
    int line = (int) row.getStartingLineNumber();
    Value cells = new Value(source, null, "", line, Token.MAPPING, "");
    Value last = null;
    for (int i = 0; i < row.getFieldCount(); i++) {
      String text = row.getField(i).strip();
      if (!text.isEmpty() && i >= columns.size()) {
        throw source.error(line, "this row has more cells than there are headings");
      }
      if (!text.isEmpty() && !columns.get(i).isEmpty()) {
        if (decimalCommas && DECIMAL_COMMA.matcher(text).matches()) {
          text = text.replace(',', '.');
        }
        last = cells.link(last, new Value(source, cells, columns.get(i), line, Token.QUOTED, text));
      }
    }
    return cells;
  }
}
