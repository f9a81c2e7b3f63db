package dev.headroom.kubernetes.internal.syntax;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds the values of one object at a time from tokens, skipping the fields that are not read. */
final class TreeBuilder {
  /** YAML's key for mappings whose fields are merged in. */
  private static final String MERGE = "<<";

  private static final int MAX_REMEMBERED_KEYS = 1_000;

  private final Source source;
  private final Tokens in;
  private final Map<Fields, Map<String, String>> complaints = new HashMap<>();

  /** Warnings wait for the end of their object, whose name may come last. */
  private final Map<Value, String> doubts = new LinkedHashMap<>();

  /** What is read at each open level. */
  private final Fields[] fieldsAt = new Fields[InputLimits.NESTING + 1];

  private boolean hasMergeKeys;
  private int values;
  private long characters;

  TreeBuilder(Source source, Tokens in) {
    this.source = source;
    this.in = in;
  }

  /** Starts an object, whose opening token has been read. */
  Value begin() {
    hasMergeKeys = false;
    values = 0;
    characters = 0;
    doubts.clear();
    return new Value(source, null, "", in.line(), Token.MAPPING, "");
  }

  /** Gives the warnings about the object just built. */
  void reportDoubts() {
    if (!doubts.isEmpty()) {
      doubts.forEach(
          (field, doubt) -> {
            if (field.type == Token.SUSPECT) {
              field.unknownField(doubt);
            } else {
              field.warn(doubt);
            }
          });
      doubts.clear();
    }
  }

  /**
   * Reads or skips the field whose key is the current token, with all beneath it. A merge at this
   * level is left to the caller.
   *
   * <p>This is one loop, not a recursion, since the JIT compiler takes longer to inline a recursion
   * than a large cluster takes to read.
   */
  void field(Value object, Fields ofObject) throws IOException {
    Value open = object;
    Value lastElement = null;
    int depth = 0;
    fieldsAt[0] = ofObject;
    for (Token token = Token.KEY; ; token = in.next()) {
      int line = in.line();
      String key = "";
      Fields fields = fieldsAt[depth];
      Token type = token;
      if (token == Token.KEY) {
        key = in.text();
        fields = key.equals(MERGE) ? fields : fields.under(key);
        if (fields == null) {
          in.skipValue();
          suspect(open, key, line, fieldsAt[depth]);
        } else {
          type = in.next();
        }
      }
      if (token == Token.END) {
        merge(open);
        lastElement = open;
        open = requireNonNull(open.parent);
        depth--;
      } else if (fields != null) {
        String text = type == Token.QUOTED || type == Token.PLAIN ? in.text() : "";
        Value value = counted(new Value(source, open, key, line, type, text));
        if (token == Token.KEY) {
          add(open, value);
        } else {
          lastElement = open.link(lastElement, value);
        }
        if (type == Token.MAPPING || type == Token.LIST) {
          open = value;
          lastElement = null;
          fieldsAt[++depth] = fields;
        }
      }
      if (depth == 0) {
        return;
      }
    }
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
    boolean merge = field.hasKey(MERGE);
    hasMergeKeys |= merge;
    Value last = null;
    int size = 0;
    for (Value other = mapping.first; other != null; last = other, other = other.next) {
      if (other.hasKey(field.key) && !merge) {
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

  /**
   * Replaces merge keys with the fields that they bring; a field already there stays. Returns
   * whether there were any.
   */
  boolean merge(Value mapping) {
    if (!hasMergeKeys || mapping.find(MERGE) == null) {
      return false;
    }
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
    return true;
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
