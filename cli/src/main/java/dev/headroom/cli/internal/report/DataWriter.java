package dev.headroom.cli.internal.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** Streams {@link Fields} as JSON or YAML. */
final class DataWriter {
  private DataWriter() {}

  static void json(Fields fields, OutputStream out) throws IOException {
    DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("")
            .withObjectEmptySeparator("");
    JsonGenerator json = new JsonFactory().createGenerator(out);
    // Beyond this lie characters that steer terminals.
    json.setHighestNonEscapedChar(Byte.MAX_VALUE);
    json.setPrettyPrinter(
        new DefaultPrettyPrinter(separators)
            .withArrayIndenter(indenter)
            .withObjectIndenter(indenter));
    write(fields, json);
    out.write('\n');
  }

  static void write(Fields fields, JsonGenerator out) throws IOException {
    out.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
    value(fields, out);
    out.close();
  }

  private static void value(Object value, JsonGenerator out) throws IOException {
    if (value instanceof String text) {
      out.writeString(text);
    } else if (value instanceof Fields fields) {
      value(fields.values(), out);
    } else if (value instanceof Map<?, ?> map) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        out.writeFieldName((String) entry.getKey());
        value(entry.getValue(), out);
      }
      out.writeEndObject();
    } else if (value instanceof Fields.Mapped<?> mapped) {
      array(mapped, out);
    } else if (value instanceof Iterable<?> items) {
      array(new Fields.Mapped<>(items, item -> item), out);
    } else if (value instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else if (value instanceof Double real) {
      // Sums of prices carry binary noise, and YAML 1.1 reads 1.0E7 as a string.
      out.writeNumber(Words.decimal(real, 6));
    } else {
      out.writeNumber(((Number) value).longValue());
    }
  }

  private static <T> void array(Fields.Mapped<T> list, JsonGenerator out) throws IOException {
    out.writeStartArray();
    for (T item : list.items()) {
      value(list.element().apply(item), out);
    }
    out.writeEndArray();
  }
}
