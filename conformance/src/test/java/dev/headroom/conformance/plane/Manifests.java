package dev.headroom.conformance.plane;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Kubernetes objects as JSON trees, which owe nothing to Headroom's own reader. */
public final class Manifests {
  public static final ObjectMapper JSON = new ObjectMapper();
  private static final ObjectMapper YAML = new YAMLMapper();

  private Manifests() {}

  /** Parses one mapping, after {@link String#format}. A tree argument is inserted as JSON. */
  public static ObjectNode yaml(String format, Object... arguments) {
    return documents(format.formatted(arguments)).get(0);
  }

  public static List<ObjectNode> documents(String text) {
    List<ObjectNode> documents = new ArrayList<>();
    try (var parser = YAML.createParser(text)) {
      MappingIterator<ObjectNode> values = YAML.readValues(parser, ObjectNode.class);
      return values.readAll(documents);
    } catch (IOException e) {
      throw new UncheckedIOException(text, e);
    }
  }

  /** Returns the objects as {@code kubectl get} would list them. */
  public static ObjectNode list(Collection<? extends JsonNode> items) {
    ObjectNode list = yaml("{apiVersion: v1, kind: List}");
    list.putArray("items").addAll(items);
    return list;
  }

  /** Returns a node with room for 110 pods. */
  public static ObjectNode node(String name, int cpus) {
    return yaml(
        """
        apiVersion: v1
        kind: Node
        metadata: {name: %s, labels: {kubernetes.io/hostname: %1$s}}
        status: {allocatable: {cpu: %d, pods: 110}}
        """,
        name, cpus);
  }

  public static String name(JsonNode object) {
    return object.at("/metadata/name").asText();
  }

  public static ObjectNode renamed(ObjectNode object, String name) {
    ObjectNode copy = object.deepCopy();
    copy.withObjectProperty("metadata").put("name", name);
    return copy;
  }
}
