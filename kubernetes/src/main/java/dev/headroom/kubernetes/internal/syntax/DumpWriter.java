package dev.headroom.kubernetes.internal.syntax;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.regex.Pattern;

/** Writes objects as a Kubernetes {@code List} in JSON, one a line, with Headroom's two keys. */
public final class DumpWriter {
  static final String VERSION_KEY = "headroomDump";
  static final String WARNINGS_KEY = "headroomWarnings";

  /** Rises only when an older Headroom would misread a dump. */
  private static final int VERSION = 1;

  private static final Pattern LITERAL = Pattern.compile("true|false|0|-?[1-9]\\d{0,18}");

  private final JsonGenerator out;

  /** Writes the head of the list. The stream stays open. */
  public DumpWriter(OutputStream stream) throws IOException {
    out = new JsonFactory().createGenerator(stream).setPrettyPrinter(new ItemPerLine());
    out.writeStartObject();
    out.writeStringField("apiVersion", "v1");
    out.writeStringField("kind", "List");
    out.writeNumberField(VERSION_KEY, VERSION);
    out.writeArrayFieldStart("items");
  }

  static void checkVersion(Value version) {
    if (version.integer(VERSION) > VERSION) {
      throw version.error(
          "this dump has format " + version.text() + ", which needs a newer Headroom");
    }
  }

  public void write(Value value) throws IOException {
    if (value.type == Token.MAPPING) {
      out.writeStartObject();
      for (Value field : value.fields()) {
        out.writeFieldName(field.key);
        write(field);
      }
      out.writeEndObject();
    } else if (value.type == Token.LIST) {
      out.writeStartArray();
      for (Value element : value.list()) {
        write(element);
      }
      out.writeEndArray();
    } else if (!value.isPresent()) {
      out.writeNull();
    } else if (value.type == Token.PLAIN && LITERAL.matcher(value.text).matches()) {
      out.writeRawValue(value.text);
    } else if (!Scalars.inDecimal(value).equals(value.text.strip())) {
      throw value.error(
          "JSON cannot hold " + value.text + " as YAML means it; quote it, or write it in decimal");
    } else {
      out.writeString(value.text);
    }
  }

  /** Ends the list. The warnings travel with it, since they say what it lacks. */
  public void finish(List<String> warnings) throws IOException {
    out.writeEndArray();
    out.writeArrayFieldStart(WARNINGS_KEY);
    for (String warning : warnings) {
      out.writeString(warning);
    }
    out.writeEndArray();
    out.writeEndObject();
    out.writeRaw('\n');
    out.flush();
  }

  private static final class ItemPerLine extends MinimalPrettyPrinter {
    private static final long serialVersionUID = 1L;

    @Override
    public void beforeArrayValues(JsonGenerator out) throws IOException {
      if (out.getOutputContext().getNestingDepth() == 2) {
        out.writeRaw('\n');
      }
    }

    @Override
    public void writeArrayValueSeparator(JsonGenerator out) throws IOException {
      out.writeRaw(',');
      beforeArrayValues(out);
    }
  }
}
