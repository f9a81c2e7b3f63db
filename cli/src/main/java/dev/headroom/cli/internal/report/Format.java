package dev.headroom.cli.internal.report;

import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The values of {@code -o}. */
public enum Format {
  TEXT,
  JSON,
  YAML,
  HTML,
  MARKDOWN,
  /** Only for a command that says so. */
  PROMETHEUS;

  /** Returns whether it is a page to send on, which gives money by the month. */
  public boolean isSent() {
    return this == HTML || this == MARKDOWN;
  }

  /** Writes a report in UTF-8, and leaves the stream open. */
  public void write(
      Report report, List<String> warnings, Origin origin, Style style, OutputStream out)
      throws IOException {
    Writer text = new OutputStreamWriter(out, StandardCharsets.UTF_8);
    switch (this) {
      case TEXT ->
          new TextWriter(text, style, report.screens())
              .write(report.page(), report.passes(), warnings);
      case HTML ->
          new HtmlWriter(text, style).write(report.page(), report.passes(), warnings, origin);
      case MARKDOWN ->
          text.write(MarkdownWriter.write(report.page(), report.passes(), warnings, origin, style));
      case JSON -> DataWriter.json(report.fields().put("warnings", warnings), out);
      case YAML -> DataWriter.write(report.fields().put("warnings", warnings), Yaml.open(text));
      case PROMETHEUS -> report.writeGauges(warnings, out);
    }
    text.flush();
  }

  @Override
  public String toString() {
    return Words.of(this);
  }
}
