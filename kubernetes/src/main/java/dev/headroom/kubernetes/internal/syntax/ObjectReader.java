package dev.headroom.kubernetes.internal.syntax;

import dev.headroom.kubernetes.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One reading, of any number of inputs: finds the Kubernetes objects in them, in lists or alone,
 * and hands them to a sink. Only one object is in memory at a time. Not thread-safe.
 */
public final class ObjectReader {
  private static final Fields LIST =
      Fields.of(
          "apiVersion kind metadata{continue} "
              + DumpWriter.VERSION_KEY
              + " "
              + DumpWriter.WARNINGS_KEY);
  private static final Fields IDENTITY = Fields.of("apiVersion kind metadata{name namespace}");

  private final ObjectSink sink;
  private final String namespace;
  private final Warnings warnings;
  private final Sharing sharing = new Sharing();
  private long objectsRead;

  /**
   * Starts a reading.
   *
   * @param namespace the namespace of objects that name none
   */
  public ObjectReader(ObjectSink sink, String namespace, Warnings warnings) {
    this.sink = sink;
    this.namespace = namespace;
    this.warnings = warnings;
  }

  public Warnings warnings() {
    return warnings;
  }

  /** Returns whether the sink takes a kind. */
  public boolean reads(String kind) {
    return sink.fields(kind) != null;
  }

  /** Returns how many objects the sink has been given. */
  public long objectsRead() {
    return objectsRead;
  }

  /** Reads JSON that a program has just written, without the cost of telling its format. */
  public void readJson(String name, String json) {
    Source source = new Source(name, namespace, warnings, sharing);
    try (JsonTokens tokens = new JsonTokens(source, json)) {
      new Documents(source, tokens).read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads a stream to its end, and leaves it open.
   *
   * @return the token for the next page if the last list had one, otherwise an empty string
   */
  public String read(String name, InputStream bytes) throws IOException {
    Source source = new Source(name, namespace, warnings, sharing);
    try (Tokens tokens = Formats.open(source, bytes)) {
      return new Documents(source, tokens).read();
    }
  }

  /** What the items of a list take from it. */
  private static final class Enclosing {
    String itemKind = "";
    String apiVersion = "";
    @Nullable Spool waiting;

    /** What is wrong with the items, should they turn out to be a list's and no custom kind's. */
    @Nullable InvalidInputException fault;
  }

  private final class Documents {
    private final Source source;
    private final Tokens in;
    private final TreeBuilder tree;
    private String nextPage = "";
    private boolean empty = true;

    Documents(Source source, Tokens in) {
      this.source = source;
      this.in = in;
      this.tree = new TreeBuilder(source, in);
    }

    String read() throws IOException {
      elements(null);
      if (empty) {
        warnings.add(source.at(0, "holds no Kubernetes objects"));
      }
      return nextPage;
    }

    /** Reads documents, a bare array of objects, or the items of a list. */
    private void elements(@Nullable Enclosing list) throws IOException {
      for (Token token = in.next(); token != Token.END; token = in.next()) {
        empty &= token == Token.NULL;
        if (token == Token.MAPPING) {
          object(list);
        } else if (token == Token.LIST) {
          elements(list);
        } else if (token != Token.NULL && list == null) {
          throw stray();
        } else if (token != Token.NULL && list != null && list.fault == null) {
          list.fault = stray();
        }
      }
    }

    private InvalidInputException stray() throws IOException {
      String text = in.text();
      return source.error(
          in.line(),
          "expected a Kubernetes object in JSON or YAML, but found \""
              + (text.length() > 40 ? text.substring(0, 40) + "..." : text)
              + "\"");
    }

    private void object(@Nullable Enclosing list) throws IOException {
      Value object = tree.begin();
      String kind = list == null ? "" : list.itemKind;
      Fields fields = fieldsOf(kind);
      Enclosing items = null;

      boolean unpruned = false;
      boolean built = false;
      while (in.next() == Token.KEY) {
        String key = in.text();
        if (key.equals("items") && (kind.isEmpty() || isList(kind))) {
          items = items(object, kind, items);
          continue;
        }
        boolean namesKind = key.equals("kind");
        if (namesKind && items == null && !isList(kind) && object.has("kind")) {
          throw source.error(in.line(), "a second kind in one object; is a --- line missing?");
        }
        boolean ofDump = key.equals(DumpWriter.VERSION_KEY) || key.equals(DumpWriter.WARNINGS_KEY);
        tree.field(object, ofDump ? LIST : fields);
        if (namesKind) {
          String named = object.get("kind").text(kind);
          unpruned |= built && !named.equals(kind);
          kind = named;
          fields = fieldsOf(kind);
        } else if (ofDump) {
          DumpWriter.checkVersion(object.get(DumpWriter.VERSION_KEY));
        } else {
          built |= !key.equals("apiVersion");
        }
      }
      if (tree.merge(object)) {
        unpruned = true;
        kind = object.get("kind").text(kind);
      }
      if (items != null && (kind.isEmpty() || isList(kind))) {
        endList(object, kind, items);
      } else if (!kind.isEmpty()) {
        deliver(object, kind, list, unpruned);
      } else if (list != null) {
        list.waiting = list.waiting == null ? new Spool() : list.waiting;
        list.waiting.add(object);
      } else {
        withoutKind(object);
      }
    }

    private Fields fieldsOf(String kind) {
      if (kind.isEmpty()) {
        return sink.anyKind();
      }
      Fields fields = isList(kind) ? LIST : sink.fields(kind);
      return fields == null ? IDENTITY : fields;
    }

    /** Lists that were appended to one YAML file repeat the key, and all their items count. */
    private Enclosing items(Value list, String kind, @Nullable Enclosing earlier)
        throws IOException {
      if (earlier != null) {
        endList(list, kind, earlier);
      }
      Enclosing items = new Enclosing();
      if (earlier == null) {
        describe(items, list, kind);
      }
      Token token = in.next();
      if (token == Token.LIST) {
        elements(items);
      } else if (token != Token.NULL) {
        items.fault = source.error(in.line(), "items must be a list");
        while (token == Token.MAPPING && in.next() == Token.KEY) {
          in.skipValue();
        }
      }
      return items;
    }

    private void endList(Value list, String kind, Enclosing items) throws IOException {
      if (items.fault != null) {
        throw items.fault;
      }
      describe(items, list, kind);
      Spool waiting = items.waiting;
      if (waiting != null) {
        waiting.drain(
            item -> {
              if (items.itemKind.isEmpty()) {
                withoutKind(item);
              } else {
                tree.begin();
                deliver(item, items.itemKind, items, true);
              }
            });
      }
      nextPage = list.get("metadata").get("continue").text();
      list.get(DumpWriter.WARNINGS_KEY).texts().forEach(warnings::add);
    }

    private void deliver(Value object, String kind, @Nullable Enclosing list, boolean unpruned) {
      Fields fields = isList(kind) ? null : sink.fields(kind);
      if (fields == null) {
        if (!isList(kind) && Spelling.nearest(kind, List.of("List")) != null) {
          object.get("kind").warn("unknown kind; did you mean List?");
        }
        sink.skipped(kind, object);
        return;
      }
      if (list != null && !object.has("kind")) {
        inherit(object, "kind", kind);
        inherit(object, "apiVersion", list.apiVersion);
      }
      if (unpruned) {
        tree.prune(object, fields);
      }
      tree.reportDoubts();
      objectsRead++;
      sink.accept(kind, object);
    }

    private void inherit(Value object, String key, String text) {
      if (!object.has(key) && !text.isEmpty()) {
        object.remove(key);
        Value field = new Value(source, object, key, object.line, Token.QUOTED, text);
        field.next = object.first;
        object.first = field;
      }
    }
  }

  private static boolean isList(String kind) {
    return kind.endsWith("List") || kind.equalsIgnoreCase("List");
  }

  private static void describe(Enclosing items, Value list, String kind) {
    items.itemKind = isList(kind) ? kind.substring(0, kind.length() - "List".length()) : "";
    items.apiVersion = list.get("apiVersion").text();
  }

  /** Helm prints mappings of its own among the manifests, and folders hold values files. */
  private static void withoutKind(Value mapping) {
    if (mapping.has("metadata") || mapping.has("spec")) {
      throw mapping.get("kind").error("is required");
    }
    mapping.warn("skipped a document that has no kind");
  }
}
