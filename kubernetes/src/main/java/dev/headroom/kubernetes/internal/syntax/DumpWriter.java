package dev.headroom.kubernetes.internal.syntax;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.headroom.core.Image;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;

/** Writes objects as a Kubernetes {@code List} in JSON, one a line, with Headroom's own keys. */
public final class DumpWriter {
  static final String VERSION_KEY = "headroomDump";
  static final String KUBERNETES_KEY = "headroomKubernetesVersion";
  static final String WARNINGS_KEY = "headroomWarnings";
  static final String UNSIMULATED_KEY = "headroomUnsimulated";

  /** What the dump has kept for plugins. */
  public static final String KEPT_KEY = "headroomKept";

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

  /** Writes an object that was read, or one that is made of maps, lists and scalars. */
  public void add(Object item) {
    try {
      if (item instanceof Value read) {
        write(read);
      } else {
        if (out.getCodec() == null) {
          // A mapper is slow to start, and most dumps never need one.
          out.setCodec(new ObjectMapper().disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE));
        }
        out.writeObject(item);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write the dump: " + e.getMessage(), e);
    }
  }

  public void write(Value value) throws IOException {
    if (isImageName(value)) {
      // A node's names are compared as they stand, and a pod's with a default tag.
      out.writeString(
          Image.format(
              value.key.isEmpty() ? Image.idOf(value.text) : Image.idOfWanted(value.text)));
    } else if (value.type == Token.MAPPING) {
      out.writeStartObject();
      for (Value field : value.fields()) {
        if (!saysNothing(field)) {
          out.writeFieldName(field.key);
          write(field);
        }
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

  /** Names of images may tell what a company runs, and their digests serve as well. */
  private static boolean isImageName(Value value) {
    return (value.type == Token.PLAIN || value.type == Token.QUOTED)
        && !value.text.isEmpty()
        && (isAt(value, "image", "", "containers")
            || isAt(value, "image", "", "initContainers")
            || isAt(value, "reference", "image", "", "volumes")
            || isAt(value, "", "names", "", "images", "status"));
  }

  /** Takes the keys from the value upwards; an element of a list has an empty one. */
  private static boolean isAt(Value value, String... keys) {
    Value at = value;
    for (String key : keys) {
      if (at == null || !at.key.equals(key)) {
        return false;
      }
      at = at.parent;
    }
    return true;
  }

  /** Every container has mounts, and hardly any has the one field of them that is read. */
  private static boolean saysNothing(Value field) {
    return field.type == Token.LIST
        && field.key.equals("volumeMounts")
        && field.list().stream().allMatch(mount -> mount.size() == 0);
  }

  /**
   * Ends the list. The warnings travel with it, since they say what it lacks.
   *
   * @param serverMinor the API server's minor version, or 0 if it is unknown
   * @param kept a phrase for each thing that it has kept for plugins
   */
  public void finish(
      int serverMinor, List<String> kept, List<String> warnings, List<String> unsimulated)
      throws IOException {
    out.writeEndArray();
    if (serverMinor > 0) {
      out.writeStringField(KUBERNETES_KEY, "1." + serverMinor);
    }
    if (!kept.isEmpty()) {
      write(KEPT_KEY, kept);
    }
    write(WARNINGS_KEY, warnings);
    if (!unsimulated.isEmpty()) {
      write(UNSIMULATED_KEY, unsimulated);
    }
    out.writeEndObject();
    out.writeRaw('\n');
    out.flush();
  }

  private void write(String key, List<String> texts) throws IOException {
    out.writeFieldName(key);
    out.writeArray(texts.toArray(new String[0]), 0, texts.size());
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
