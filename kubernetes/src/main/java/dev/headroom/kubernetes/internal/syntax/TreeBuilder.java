package dev.headroom.kubernetes.internal.syntax;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds the values of one object at a time from tokens, skipping the fields that are not read. */
final class TreeBuilder {
  /** YAML's key for mappings whose fields are merged in. */
  static final String MERGE = "<<";

  private static final int MAX_REMEMBERED_KEYS = 1_000;

  private final Source source;
  private final Tokens in;
  private final Map<Fields, Map<String, String>> complaints = new HashMap<>();

  /** Warnings wait for the end of their object, whose name may come last. */
  private final Map<Value, String> doubts = new LinkedHashMap<>();

  private int values;
  private long characters;

  TreeBuilder(Source source, Tokens in) {
    this.source = source;
    this.in = in;
  }

  /** Starts an object, whose opening token has been read. */
  Value begin() {
    values = 0;
    characters = 0;
    doubts.clear();
    return new Value(source, null, "", in.line(), Token.MAPPING, "");
  }

  /** Gives the warnings about the object just built. */
  void reportDoubts() {
    if (!doubts.isEmpty()) {
      doubts.forEach(Value::warn);
      doubts.clear();
    }
  }

  /** Reads or skips the value after a key. Returns whether it was a merge, to be applied later. */
  boolean field(Value mapping, String key, Fields fields) throws IOException {
    int line = in.line();
    boolean merge = key.equals(MERGE);
    Fields under = merge ? fields : fields.under(key);
    if (under != null) {
      add(mapping, value(mapping, key, line, in.next(), under));
      return merge;
    }
    in.skipValue();
    suspect(mapping, key, line, fields);
    return false;
  }

  private Value value(Value parent, String key, int line, Token token, Fields fields)
      throws IOException {
    String text = token == Token.QUOTED || token == Token.PLAIN ? in.text() : "";
    Value value = counted(new Value(source, parent, key, line, token, text));
    if (token == Token.MAPPING) {
      boolean merges = false;
      while (in.next() == Token.KEY) {
        merges |= field(value, in.text(), fields);
      }
      if (merges) {
        merge(value);
      }
    } else if (token == Token.LIST) {
      Value last = null;
      for (Token next = in.next(); next != Token.END; next = in.next()) {
        last = value.link(last, value(value, "", in.line(), next, fields));
      }
    }
    return value;
  }

  private Value counted(Value value) {
    characters += value.key.length() + value.text.length();
    if (++values > InputLimits.OBJECT_VALUES) {
      throw value.error(InputLimits.passed(InputLimits.OBJECT_VALUES, "values in one object"));
    }
    if (characters > InputLimits.OBJECT_TEXT) {
      throw value.error(InputLimits.passed(InputLimits.OBJECT_TEXT, "characters in one object"));
    }
    return value;
  }

  /** Appends a field. As in Kubernetes, the later of two with one key stands. */
  void add(Value mapping, Value field) {
    Value last = null;
    int size = 0;
    for (Value other = mapping.first; other != null; last = other, other = other.next) {
      if (other.key.equals(field.key) && !field.key.equals(MERGE)) {
        field.next = other.next;
        doubts.put(field, "is given twice; the one on line " + other.line + " is ignored");
        break;
      }
      if (++size >= InputLimits.MAPPING_KEYS) {
        throw mapping.error(InputLimits.passed(InputLimits.MAPPING_KEYS, "keys in one mapping"));
      }
    }
    mapping.link(last, field);
  }

  /** Replaces merge keys with the fields that they bring; a field already there stays. */
  void merge(Value mapping) {
    List<Value> merged = new ArrayList<>();
    for (Value field = mapping.first; field != null; field = field.next) {
      if (field.key.equals(MERGE)) {
        merged.addAll(field.type == Token.LIST ? field.list() : List.of(field));
      }
    }
    mapping.remove(MERGE);
    for (Value other : merged) {
      for (Value field : other.fields()) {
        if (mapping.find(field.key) == null) {
          field.parent = mapping;
          field.next = null;
          add(mapping, field);
        }
      }
    }
  }

  /** Drops what would have been skipped, from a value that was built before its kind was known. */
  void prune(Value value, Fields fields) {
    if (value.type == Token.LIST) {
      for (Value element : value.list()) {
        prune(element, fields);
      }
    } else if (value.type == Token.MAPPING && fields != Fields.ALL) {
      List<Value> built = value.fields();
      value.removeIf(field -> field.type != Token.SUSPECT && fields.under(field.key) == null);
      for (Value field : built) {
        Fields under = fields.under(field.key);
        if (under == null) {
          suspect(value, field.key, field.line, fields);
        } else {
          prune(field, under);
        }
      }
    }
  }

  private void suspect(Value mapping, String key, int line, Fields fields) {
    if (!fields.doubts(key)) {
      return;
    }
    Map<String, String> known = complaints.computeIfAbsent(fields, unused -> new HashMap<>());
    String complaint = known.get(key);
    if (complaint == null) {
      complaint = fields.complaint(key);
      if (known.size() < MAX_REMEMBERED_KEYS && key.length() < 100) {
        known.put(key, complaint);
      }
    }
    if (!complaint.isEmpty()) {
      Value suspect = counted(new Value(source, mapping, key, line, Token.SUSPECT, ""));
      add(mapping, suspect);
      doubts.put(suspect, complaint);
    }
  }
}
