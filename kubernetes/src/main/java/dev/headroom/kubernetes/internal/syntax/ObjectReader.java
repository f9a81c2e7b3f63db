package dev.headroom.kubernetes.internal.syntax;

import dev.headroom.kubernetes.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One reading, of any number of inputs: finds the Kubernetes objects in them, in lists or alone,
 * and hands them to a sink. Only one object is in memory at a time. Not thread-safe.
 */
public final class ObjectReader {
  private static final List<String> DUMP_KEYS =
      List.of(
          DumpWriter.VERSION_KEY,
          DumpWriter.KUBERNETES_KEY,
          DumpWriter.WARNINGS_KEY,
          DumpWriter.UNSIMULATED_KEY,
          DumpWriter.KEPT_KEY);
  private static final Fields LIST =
      Fields.of("apiVersion kind metadata{continue} " + String.join(" ", DUMP_KEYS));
  private static final Fields IDENTITY = Fields.of("apiVersion kind metadata{name namespace}");

  private final ObjectSink sink;
  private final String namespace;
  private final Warnings warnings;
  private final Sharing sharing = new Sharing();
  private final Set<String> listedKinds = new HashSet<>();
  private final List<String> lost = new ArrayList<>();
  private final List<Value> dumps = new ArrayList<>();
  private long objectsRead;
  private int serverMinor;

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

  /** Takes word of the API server's minor version. Of several, the newest stands. */
  public void serverRuns(int minor) {
    serverMinor = Math.max(serverMinor, minor);
  }

  /** Returns the minor version of the server that was read or dumped, or 0 if it is unknown. */
  public int serverMinor() {
    return serverMinor;
  }

  /** Returns the lists that were dumps, without their items. */
  public List<Value> dumps() {
    return dumps;
  }

  /** Returns the kinds of which a typed list has been met, read or not. */
  public Set<String> listedKinds() {
    return listedKinds;
  }

  /** Reads JSON that a program has just written, without the cost of telling its format. */
  public void readJson(String name, String json) {
    Source source = source(name);
    try (JsonTokens tokens = new JsonTokens(source, json)) {
      new Documents(source, tokens, new Refusal(), false).read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads a page of a server's list to its end, and leaves it open.
   *
   * @return the token for the next page, or an empty string after the last
   */
  public String read(String name, InputStream bytes) throws IOException {
    Source source = source(name);
    try (Tokens tokens = Formats.tokens(source, bytes)) {
      return new Documents(source, tokens, new Refusal(), true).read();
    }
  }

  /** Reads a stream to its end, and leaves it open. */
  public void readWhole(String name, InputStream bytes) throws IOException {
    read(source(name), bytes, new Refusal());
  }

  void read(Source source, InputStream bytes, Strays strays) throws IOException {
    try (Tokens tokens = Formats.tokens(source, bytes)) {
      new Documents(source, tokens, strays, false).read();
    }
  }

  /** Returns what was wrong with each file of a folder that was skipped, though it may matter. */
  public List<String> lost() {
    return lost;
  }

  void lose(String fault) {
    lost.add(fault);
    warnings.addUnsimulated("objects may be missing, as a file was skipped: " + fault);
  }

  Source source(String name) {
    return new Source(name, namespace, warnings, sharing);
  }

  /** Is told of what is no object with a kind. */
  interface Strays {
    /**
     * Takes one.
     *
     * @param fatal whether it is wrong in a file that was named as one of Kubernetes objects
     */
    void add(String message, Value stray, boolean fatal);

    /** Takes word of an input that holds nothing at all. */
    void none(String message);

    /** Returns the kind to assume for an object that names none, or an empty string. */
    default String kindOf(Value object) {
      return "";
    }
  }

  /** For an input that was named on its own. */
  private final class Refusal implements Strays {
    @Override
    public void add(String message, Value stray, boolean fatal) {
      if (fatal) {
        throw new InvalidInputException(message);
      }
      warnings.add(message);
    }

    /** A chart may render nothing, but an empty state is what a failed export leaves. */
    @Override
    public void none(String message) {
      if (warnings.isStrict()) {
        warnings.add(message);
      } else {
        warnings.addUnsimulated(message);
      }
    }
  }

  /** What the items of a list take from it. */
  private static final class Enclosing {
    String itemKind = "";
    String apiVersion = "";
    @Nullable Spool waiting;

    /** What is wrong with the items, should they turn out to be a list's and no custom kind's. */
    @Nullable String fault;

    long readBefore;
  }

  private final class Documents {
    private final Source source;
    private final Tokens in;
    private final TreeBuilder tree;
    private final Strays strays;
    private final boolean paging;
    private String nextPage = "";
    private boolean empty = true;

    Documents(Source source, Tokens in, Strays strays, boolean paging) {
      this.source = source;
      this.in = in;
      this.strays = strays;
      this.paging = paging;
      this.tree = new TreeBuilder(source, in);
    }

    String read() throws IOException {
      elements(null);
      if (empty) {
        strays.none(source.at(0, "holds no Kubernetes objects"));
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
          strays.add(stray(), tree.begin(), true);
        } else if (token != Token.NULL && list != null && list.fault == null) {
          list.fault = stray();
        }
      }
    }

    private String stray() throws IOException {
      String text = in.text();
      return source.at(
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
      boolean hasItems = false;
      while (in.next() == Token.KEY) {
        String key = in.text();
        hasItems |= key.equals("items");
        if (key.equals("items") && (kind.isEmpty() || isList(kind))) {
          items = items(object, kind, items);
          continue;
        }
        boolean namesKind = key.equals("kind");
        if (namesKind && items == null && !isList(kind) && object.has("kind")) {
          throw source.malformed(in.line(), "a second kind in one object; is a --- line missing?");
        }
        boolean ofDump = list == null && DUMP_KEYS.contains(key);
        tree.field(object, ofDump ? LIST : fields);
        if (namesKind) {
          String named = kindOf(object, kind);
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
        kind = kindOf(object, kind);
      }
      if (items != null && (kind.isEmpty() || isList(kind))) {
        endList(object, kind, items);
      } else if (hasItems && !kind.isEmpty() && Spelling.resemblesList(kind)) {
        object
            .get("kind")
            .unsimulated("unknown kind, so its items are skipped; did you mean List?");
      } else if (!kind.isEmpty()) {
        deliver(object, kind, list, unpruned);
      } else if (list != null) {
        list.waiting = list.waiting == null ? new Spool() : list.waiting;
        list.waiting.add(object);
      } else {
        withoutKind(object);
      }
    }

    private String kindOf(Value object, String fallback) {
      Value kind = object.get("kind");
      if (kind.isMapping() || kind.isList()) {
        throw source.malformed(kind.line, Places.describe(kind) + "must be a single value");
      }
      return kind.text(fallback);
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
      items.readBefore = objectsRead;
      if (earlier == null) {
        describe(items, list, kind);
      }
      Token token = in.next();
      if (token == Token.LIST) {
        elements(items);
      } else if (token != Token.NULL) {
        items.fault = source.at(in.line(), "items must be a list");
        while (token == Token.MAPPING && in.next() == Token.KEY) {
          in.skipValue();
        }
      }
      return items;
    }

    private void endList(Value list, String kind, Enclosing items) throws IOException {
      if (items.fault != null) {
        strays.add(items.fault, list, true);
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
      listedKinds.add(items.itemKind);
      nextPage =
          list.has("metadata") && list.get("metadata").has("continue")
              ? list.get("metadata").get("continue").text()
              : "";
      boolean wanted = objectsRead > items.readBefore || reads(items.itemKind);
      if (!nextPage.isEmpty() && !paging && wanted) {
        list.get("metadata")
            .get("continue")
            .unsimulated("this list is one page of several, so objects may be missing");
      }
      Value version = list.get(DumpWriter.KUBERNETES_KEY);
      if (version.isPresent() && Versions.minor(version.text()) == 0) {
        throw version.error("must be a version such as 1.36");
      }
      serverRuns(Versions.minor(version.text()));
      if (list.has(DumpWriter.VERSION_KEY)) {
        dumps.add(list);
      }
      list.get(DumpWriter.WARNINGS_KEY).texts().forEach(warnings::add);
      list.get(DumpWriter.UNSIMULATED_KEY).texts().forEach(warnings::addUnsimulated);
    }

    /** Helm prints mappings of its own among the manifests, and folders hold values files. */
    private void withoutKind(Value mapping) {
      String assumed = strays.kindOf(mapping);
      if (!assumed.isEmpty()) {
        inherit(mapping, "kind", assumed);
        tree.begin();
        deliver(mapping, assumed, null, true);
      } else if (mapping.has("metadata") || mapping.has("spec")) {
        strays.add(mapping.get("kind").placed("is required"), mapping, true);
      } else {
        strays.add(mapping.placed("skipped a document that has no kind"), mapping, false);
      }
    }

    private void deliver(Value object, String kind, @Nullable Enclosing list, boolean unpruned) {
      Fields fields = isList(kind) ? null : sink.fields(kind);
      if (fields == null) {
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
}
