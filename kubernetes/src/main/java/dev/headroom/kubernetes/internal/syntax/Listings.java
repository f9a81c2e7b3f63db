package dev.headroom.kubernetes.internal.syntax;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Reads what a cloud's command prints: mappings that hold long lists of plain records, in JSON or
 * YAML. Only one record is in memory at a time.
 */
public final class Listings {
  private static final int HEAD = 256;
  private static final Pattern START = Pattern.compile("\\uFEFF?\\s*([{\\[]|---|-? ?\\w+:\\s)");
  private static final String NEXT_PAGE = "NextToken";

  /** The fields that are read of a list's records, and what is done with each. */
  public record Listing(Fields fields, Consumer<Value> each) {}

  private final Source source;
  private final Tokens in;
  private final Map<String, Listing> lists;
  private boolean found;

  private Listings(Source source, Tokens in, Map<String, Listing> lists) {
    this.source = source;
    this.in = in;
    this.lists = lists;
  }

  /** Returns whether a stream opens as JSON or YAML does, and leaves it where it was. */
  public static boolean opens(String name, BufferedInputStream bytes) throws IOException {
    Source source = new Source(name, "", new Warnings(), new Sharing());
    bytes.mark(1 << 20);
    String head = Formats.head(source, bytes, HEAD);
    bytes.reset();
    if (head.startsWith("PK\3\4")) {
      throw source.error(0, "is a workbook or an archive; save the sheet as CSV");
    }
    return START.matcher(head).lookingAt();
  }

  /** Reads the lists under some keys, of which there must be one. */
  public static void read(
      String name, InputStream bytes, Warnings warnings, Map<String, Listing> lists)
      throws IOException {
    Source source = new Source(name, "", warnings, new Sharing());
    try (Tokens in = Formats.tokens(source, bytes)) {
      Listings reading = new Listings(source, in, lists);
      reading.documents();
      if (!reading.found) {
        throw source.error(0, "holds none of " + String.join(", ", new TreeSet<>(lists.keySet())));
      }
    }
  }

  private void documents() throws IOException {
    for (Token token = in.next(); token != Token.END; token = in.next()) {
      if (token == Token.LIST) {
        documents();
      }
      while (token == Token.MAPPING && in.next() == Token.KEY) {
        field(in.text());
      }
    }
  }

  private void field(String key) throws IOException {
    Listing listing = lists.get(key);
    if (listing == null) {
      if (key.equals(NEXT_PAGE)) {
        Value holder = new TreeBuilder(source, in).begin();
        new TreeBuilder(source, in).field(holder, Fields.ALL);
        if (!holder.get(key).text().isEmpty()) {
          holder.get(key).warn("this is one page of several, so types or prices may be missing");
        }
      } else {
        in.skipValue();
      }
      return;
    }
    if (in.next() != Token.LIST) {
      throw source.error(in.line(), key + " must be a list");
    }
    found = true;
    for (Token token = in.next(); token != Token.END; token = in.next()) {
      Value record = token == Token.QUOTED ? embedded(listing) : record(in, token, listing, source);
      record.check(
          () -> {
            listing.each().accept(record);
            return record;
          });
    }
  }

  /** A price list holds each record as a string of JSON. */
  private Value embedded(Listing listing) throws IOException {
    Source inner =
        new Source(
            source.name + ":" + in.line() + ", in the string", "", source.warnings, source.sharing);
    try (Tokens tokens = new JsonTokens(inner, in.text())) {
      return record(tokens, tokens.next(), listing, inner);
    }
  }

  private static Value record(Tokens in, Token first, Listing listing, Source source)
      throws IOException {
    if (first != Token.MAPPING) {
      throw source.error(in.line(), "each element of this list must be a mapping");
    }
    TreeBuilder tree = new TreeBuilder(source, in);
    Value record = tree.begin();
    while (in.next() == Token.KEY) {
      tree.field(record, listing.fields());
    }
    return record;
  }
}
