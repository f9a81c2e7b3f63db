package dev.headroom.kubernetes.internal.syntax;

import dev.headroom.core.Durations;
import dev.headroom.core.Labels;
import dev.headroom.core.Quantity;
import dev.headroom.core.Resources;
import dev.headroom.core.Share;
import dev.headroom.kubernetes.InvalidInputException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value in an object, which knows its file, line and path. An absent field reads like a null one,
 * so look-ups chain: {@code object.get("spec").get("replicas").integer(1)}. A value of the wrong
 * type throws an {@link InvalidInputException} that says where it stands.
 */
public sealed class Value permits Values.Derived {
  private static final Function<Value, Labels> LABELS = Scalars::labels;
  private static final Function<Value, Resources> RESOURCES = Scalars::resources;

  final Source source;
  final String key;
  private final int keyHash;
  final int line;
  final Token type;
  final String text;
  @Nullable Value parent;
  @Nullable Value first;
  @Nullable Value next;

  Value(Source source, @Nullable Value parent, String key, int line, Token type, String text) {
    this.source = source;
    this.parent = parent;
    this.key = key;
    this.keyHash = key.hashCode();
    this.line = line;
    this.type = type;
    this.text = text;
  }

  /** Returns the value that messages name in this one's place. */
  Value origin() {
    return this;
  }

  /** Puts a child after another, or first, and returns it. */
  Value link(@Nullable Value last, Value child) {
    if (last == null) {
      first = child;
    } else {
      last.next = child;
    }
    return child;
  }

  boolean hasKey(String name) {
    return keyHash == name.hashCode() && key.equals(name);
  }

  @Nullable Value find(String name) {
    Value child = first;
    while (child != null && !child.hasKey(name)) {
      child = child.next;
    }
    return child;
  }

  /** Returns a field of this mapping. */
  public Value get(String name) {
    expect(Token.MAPPING);
    Value child = find(name);
    return child != null ? child : new Value(source, this, name, line, Token.NULL, "");
  }

  /** Returns whether this is a mapping in which a field is present; it never throws. */
  public boolean has(String name) {
    Value child = type == Token.MAPPING ? find(name) : null;
    return child != null && child.isPresent();
  }

  /** Returns whether this is neither absent nor null. */
  public boolean isPresent() {
    return type != Token.NULL && type != Token.SUSPECT;
  }

  public boolean isMapping() {
    return type == Token.MAPPING;
  }

  public boolean isList() {
    return type == Token.LIST;
  }

  /** Returns the number of fields or elements. */
  public int size() {
    int size = 0;
    for (Value child = first; child != null; child = child.next) {
      size++;
    }
    return size;
  }

  /** Returns this value, which must be present and no empty string. */
  public Value required() {
    if (isPresent() && !(type == Token.QUOTED && text.isEmpty())) {
      return this;
    }
    for (Value other = parent == null ? null : parent.first; other != null; other = other.next) {
      if (other.type == Token.SUSPECT) {
        throw error("is required, and \"" + other.key + "\" beside it is an unknown field");
      }
    }
    throw error("is required");
  }

  /** Returns the key under which this stands in its mapping. */
  public String key() {
    return key;
  }

  /** Returns the fields of this mapping, null ones too. */
  public List<Value> fields() {
    expect(Token.MAPPING);
    List<Value> fields = new ArrayList<>();
    for (Value child = first; child != null; child = child.next) {
      if (child.type != Token.SUSPECT) {
        fields.add(child);
      }
    }
    return fields;
  }

  /** Returns the elements of this list, without the null ones. */
  public List<Value> list() {
    expect(Token.LIST);
    if (first == null) {
      return List.of();
    }
    List<Value> elements = new ArrayList<>();
    for (Value child = first; child != null; child = child.next) {
      if (child.isPresent()) {
        elements.add(child);
      }
    }
    return elements;
  }

  /** Decodes each element of this list. */
  public <T> List<T> list(Function<Value, T> decoder) {
    List<T> decoded = new ArrayList<>();
    for (Value element : list()) {
      decoded.add(decoder.apply(element));
    }
    return decoded;
  }

  /** Returns this list of strings. */
  public List<String> texts() {
    return list(Value::sharedText);
  }

  /** Templates often leave an empty list for an empty mapping, or the reverse, so both pass. */
  private void expect(Token wanted) {
    if (type != wanted && isPresent() && (first != null || !text.isEmpty())) {
      throw mismatch(wanted == Token.LIST ? "a list" : "a mapping");
    }
  }

  InvalidInputException mismatch(String wanted) {
    String found =
        type == Token.MAPPING ? "a mapping" : type == Token.LIST ? "a list" : "\"" + text + "\"";
    return error("must be " + wanted + ", but is " + found);
  }

  /** Returns this scalar as it was written, or an empty string if it is absent. */
  public String text() {
    if (type == Token.MAPPING || type == Token.LIST) {
      throw mismatch("a single value");
    }
    return isPresent() ? text : "";
  }

  /** Returns this scalar, or a fallback if it is absent or empty. */
  public String text(String fallback) {
    return text().isEmpty() ? fallback : text;
  }

  /** Returns {@link #text()} as a string that equal values share. */
  public String sharedText() {
    return text().isEmpty() ? "" : source.sharing.intern(text);
  }

  /**
   * Returns which of some words this is, or a fallback if it is absent or empty. Where the reading
   * {@linkplain Warnings#takingUnknownValues takes} any other word, the first stands in for it.
   */
  public String oneOf(String fallback, String... words) {
    int index = Arrays.asList(words).indexOf(text());
    if (index < 0 && !text().isEmpty()) {
      source.warnings.addUnknownValue(
          mismatch("one of " + String.join(", ", words)),
          "it may be from a newer Kubernetes, and is read as " + words[0]);
      return words[0];
    }
    return index < 0 ? fallback : words[index];
  }

  /** Returns this boolean, or false if it is absent. */
  public boolean bool() {
    return isPresent() && Scalars.bool(this);
  }

  public int integer(int fallback) {
    return integer(fallback, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  /** Returns this whole number, which must lie within inclusive bounds. */
  public int integer(int fallback, int min, int max) {
    return isPresent() ? (int) Scalars.whole(this, min, max) : fallback;
  }

  public long longInteger(long fallback) {
    return isPresent() ? Scalars.whole(this, Long.MIN_VALUE, Long.MAX_VALUE) : fallback;
  }

  public @Nullable Double decimal() {
    return isPresent() ? Scalars.number(this).doubleValue() : null;
  }

  /** Returns this number, which must be present. */
  public BigDecimal number() {
    return Scalars.number(required());
  }

  public Duration duration(Duration fallback) {
    return text().isEmpty() ? fallback : check(() -> Durations.parse(text));
  }

  /** Returns this quantity, which must be present and not negative. */
  public Quantity quantity() {
    return Scalars.quantity(required());
  }

  /** Returns this RFC 3339 time, or null if it is absent. */
  public @Nullable Instant instant() {
    return text().isEmpty() ? null : source.sharing.intern(Scalars.instant(this));
  }

  /** Returns this mapping of strings. */
  public Labels labels() {
    return first == null && text.isEmpty() ? Labels.NONE : shared(LABELS);
  }

  /** Returns this mapping of quantities. */
  public Resources resources() {
    return first == null && text.isEmpty() ? Resources.NONE : shared(RESOURCES);
  }

  /**
   * Returns this mapping of upper bounds or sizes, where people write {@code 8Ei} and the like for
   * "no limit". What overflows reads as the most that the model holds.
   *
   * @param inThousandths the names, besides {@code cpu}, whose amounts are counted in thousandths
   */
  public Resources bounds(String... inThousandths) {
    return Scalars.bounds(this, List.of(inThousandths));
  }

  /** Returns this object's {@code metadata.name}, which it must have. */
  public String name() {
    return get("metadata").get("name").required().text();
  }

  /** Returns this object's {@code metadata.namespace}, or the reading's default. */
  public String namespace() {
    String own = get("metadata").get("namespace").sharedText();
    return own.isEmpty() ? source.namespace : own;
  }

  /**
   * Decodes this value, unless the same decoder has lately met an equal one. The decoder must be a
   * constant that reads nothing else, and its result immutable.
   */
  public <T> T shared(Function<Value, T> decoder) {
    return source.sharing.decode(this, decoder);
  }

  /** Returns the one instance that this reading keeps of an immutable object. */
  public <T> T intern(T object) {
    return source.sharing.intern(object);
  }

  /** Returns a hash of the content, which is the same in every run. */
  public int fingerprint() {
    return Sharing.hash(this);
  }

  /** Drops a field of this mapping. */
  public void remove(String name) {
    removeIf(child -> child.hasKey(name));
  }

  /** Drops fields or elements. Those that follow move up, also in the paths of messages. */
  public void removeIf(Predicate<Value> unwanted) {
    Value last = null;
    for (Value child = first; child != null; child = child.next) {
      if (!unwanted.test(child)) {
        last = child;
      } else if (last == null) {
        first = child.next;
      } else {
        last.next = child.next;
      }
    }
  }

  /** Builds a model object, and blames this value if the model refuses it. */
  public <T> T check(Supplier<T> build) {
    try {
      return build.get();
    } catch (IllegalArgumentException e) {
      throw error(String.valueOf(e.getMessage()));
    } catch (ArithmeticException e) {
      throw error("the quantities add up to more than " + Long.MAX_VALUE);
    }
  }

  /** Returns an exception that names this value's file, line, object and field. */
  public InvalidInputException error(String message) {
    return new InvalidInputException(placed(message));
  }

  /** Adds a warning that names this value's file, line, object and field. */
  public void warn(String message) {
    source.warnings.add(placed(message));
  }

  /** Warns, likewise, of something that answers leave out or that Kubernetes would refuse. */
  public void unsimulated(String message) {
    source.warnings.addUnsimulated(placed(message));
  }

  void unknownField(String message) {
    source.warnings.addUnknownField(placed(message), message.startsWith(Fields.UNLISTED));
  }

  String placed(String message) {
    return source.at(line, Places.describe(this) + message);
  }

  /** Returns this number or percentage, or a fallback if it is absent. */
  public Share share(Share fallback) {
    if (!text().endsWith("%")) {
      return isPresent() ? Share.of(integer(0, 0, Integer.MAX_VALUE)) : fallback;
    }
    return check(() -> Share.parse(text));
  }
}
