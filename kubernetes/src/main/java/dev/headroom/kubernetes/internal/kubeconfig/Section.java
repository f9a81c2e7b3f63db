package dev.headroom.kubernetes.internal.kubeconfig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headroom.kubernetes.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A mapping in a kubeconfig or a plugin's answer. Any value may be a secret, so unlike the readers
 * of manifests its messages name a field and never quote it.
 */
final class Section {
  private final Path file;
  private final String place;
  private final Map<?, ?> fields;

  /**
   * Wraps a mapping.
   *
   * @param file what relative paths start from
   * @param place what messages put before a field's name
   */
  Section(Path file, String place, Map<?, ?> fields) {
    this.file = file;
    this.place = place;
    this.fields = fields;
  }

  /** Parses YAML or JSON; or returns null, since the parser's own message quotes lines. */
  static @Nullable Map<?, ?> parse(byte[] text) {
    try {
      return new ObjectMapper().readValue(text, Map.class);
    } catch (IOException notJson) {
      return parseYaml(text);
    }
  }

  /** SnakeYAML alone would not do, as it refuses the tabs and some of the escapes of JSON. */
  private static @Nullable Map<?, ?> parseYaml(byte[] text) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    SafeConstructor asInGo =
        new SafeConstructor(options) {
          /** Dates, and numbers in base 60 such as {@code 8000:18}, are strings to kubectl. */
          @Override
          protected Object constructObject(Node node) {
            return node instanceof ScalarNode scalar
                    && (node.getTag().equals(Tag.TIMESTAMP) || scalar.getValue().contains(":"))
                ? scalar.getValue()
                : super.constructObject(node);
          }
        };
    try {
      var documents = new Yaml(asInGo).loadAll(new ByteArrayInputStream(text)).iterator();
      Object first = documents.hasNext() ? documents.next() : null;
      return first == null ? Map.of() : first instanceof Map<?, ?> mapping ? mapping : null;
    } catch (RuntimeException e) {
      return null;
    }
  }

  Path file() {
    return file;
  }

  @Nullable Object raw(String key) {
    return fields.get(key);
  }

  boolean has(String key) {
    return raw(key) != null && !"".equals(raw(key));
  }

  boolean isEmpty() {
    return fields.isEmpty();
  }

  List<String> keys() {
    return fields.keySet().stream().map(String::valueOf).toList();
  }

  /** Returns a scalar, or an empty string if it is absent. */
  String text(String key) {
    return scalar(key, raw(key));
  }

  boolean bool(String key) {
    if (has(key) && !(raw(key) instanceof Boolean)) {
      throw error(key, "must be true or false");
    }
    return Boolean.TRUE.equals(raw(key));
  }

  List<String> texts(String key) {
    return list(key).stream().map(each -> scalar(key, each)).toList();
  }

  Section section(String key) {
    return mapping(key, raw(key));
  }

  List<Section> sections(String key) {
    return list(key).stream().map(each -> mapping(key, each)).toList();
  }

  /** Returns this under another name in messages, such as {@code user admin}. */
  Section called(String name) {
    return new Section(file, file + ": " + name + ": ", fields);
  }

  Path path(String key) {
    return file.toAbsolutePath().resolveSibling(text(key));
  }

  /** Returns which of a field and its twin, which ends in {@code -data}, is in force. */
  String dataKey(String key) {
    return has(key + "-data") ? key + "-data" : key;
  }

  /** Returns the content of a field's twin, or else of the file that it names, or else nothing. */
  String data(String key) {
    if (has(key + "-data")) {
      try {
        return new String(Base64.getMimeDecoder().decode(text(key + "-data")), ISO_8859_1);
      } catch (IllegalArgumentException e) {
        throw error(key + "-data", "is not base64");
      }
    }
    try {
      return has(key) ? Files.readString(path(key), ISO_8859_1) : "";
    } catch (IOException e) {
      // A credential that was pasted in place of its path would be quoted along with it.
      throw error(key, "names a file that " + fault(e));
    }
  }

  static String fault(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "does not exist";
    }
    return failure instanceof AccessDeniedException ? "may not be read" : "cannot be read";
  }

  InvalidInputException error(String key, @Nullable String message) {
    return new InvalidInputException(place + key + ": " + message);
  }

  private String scalar(String key, @Nullable Object value) {
    if (value instanceof Map || value instanceof List) {
      throw error(key, "must be a single value");
    }
    return value == null ? "" : value.toString();
  }

  private List<?> list(String key) {
    if (raw(key) instanceof List<?> list) {
      return list;
    }
    if (has(key)) {
      throw error(key, "must be a list");
    }
    return List.of();
  }

  private Section mapping(String key, @Nullable Object value) {
    if (value != null && !(value instanceof Map)) {
      throw error(key, "must be a mapping");
    }
    return new Section(file, place + key + ".", value == null ? Map.of() : (Map<?, ?>) value);
  }
}
