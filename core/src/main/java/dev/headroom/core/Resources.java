package dev.headroom.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Amounts of named resources, in name order. CPU is counted in millicores and everything else in
 * whole units, rounded up. A resource that is absent reads as 0.
 *
 * <p>Arithmetic is O(resources), and throws {@link ArithmeticException} on overflow.
 */
public final class Resources {
  /** Processor time, in millicores. */
  public static final String CPU = "cpu";

  /** Memory, in bytes. */
  public static final String MEMORY = "memory";

  /** Scratch disk, in bytes. */
  public static final String EPHEMERAL_STORAGE = "ephemeral-storage";

  /** The number of pods that a node may hold. */
  public static final String PODS = "pods";

  /** No resources at all. */
  public static final Resources NONE = new Resources(new Entry[0]);

  private static final String[] BINARY_SUFFIXES = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};

  /** Kubernetes adds up a pod's containers before it rounds, so the rounding is remembered. */
  private static final class Entry {
    final String name;
    final long amount;
    final int roundedUpMillis;

    Entry(String name, long amount, int roundedUpMillis) {
      this.name = name;
      this.amount = amount;
      this.roundedUpMillis = roundedUpMillis;
    }

    Entry plus(Entry other) {
      int millis = roundedUpMillis + other.roundedUpMillis;
      return new Entry(name, Math.addExact(amount - millis / 1000, other.amount), millis % 1000);
    }

    Entry max(Entry other) {
      boolean larger =
          amount != other.amount ? amount > other.amount : roundedUpMillis < other.roundedUpMillis;
      return larger ? this : other;
    }
  }

  private enum Merge {
    SUM,
    MAX,
    REPLACE
  }

  private final Entry[] entries;
  private final int hash;

  private Resources(Entry[] entries) {
    this.entries = entries;
    int code = 0;
    for (Entry entry : entries) {
      code =
          31 * (31 * code + entry.name.hashCode())
              + Long.hashCode(entry.amount * 0x9E3779B97F4A7C15L);
    }
    this.hash = code;
  }

  /**
   * Returns resources from alternating names and quantities, as in {@code of("cpu", "500m",
   * "memory", "1Gi")}.
   *
   * @throws IllegalArgumentException if a quantity is missing, malformed, negative or too large
   */
  public static Resources of(String... namesAndQuantities) {
    if (namesAndQuantities.length % 2 != 0) {
      throw new IllegalArgumentException(
          "each resource needs a quantity: " + Arrays.toString(namesAndQuantities));
    }
    Resources result = NONE;
    for (int i = 0; i < namesAndQuantities.length; i += 2) {
      result = result.with(namesAndQuantities[i], Quantity.parse(namesAndQuantities[i + 1]));
    }
    return result;
  }

  /**
   * Returns a copy with one resource set to a quantity.
   *
   * @throws IllegalArgumentException if the quantity is negative or too large
   */
  public Resources with(String name, Quantity quantity) {
    if (quantity.value() < 0) {
      throw new IllegalArgumentException(name + " must not be negative, but is " + quantity);
    }
    return name.equals(CPU)
        ? with(name, quantity.milliValue())
        : with(new Entry(interned(name), quantity.value(), quantity.roundedUpMillis()));
  }

  /**
   * Returns a copy with one resource set to an amount in its own unit: millicores for CPU.
   *
   * @throws IllegalArgumentException if the amount is negative
   */
  public Resources with(String name, long amount) {
    if (amount < 0) {
      throw new IllegalArgumentException(name + " must not be negative, but is " + amount);
    }
    return with(new Entry(interned(name), amount, 0));
  }

  /** The JVM's own table is slow to ask, so the usual names are told apart first. */
  private static String interned(String name) {
    return switch (name) {
      case CPU -> CPU;
      case MEMORY -> MEMORY;
      case PODS -> PODS;
      default -> name.intern();
    };
  }

  private Resources with(Entry entry) {
    return merge(new Resources(new Entry[] {entry}), Merge.REPLACE);
  }

  /** Returns a copy in which every resource that {@code overrides} has takes its amount there. */
  public Resources withAll(Resources overrides) {
    return merge(overrides, Merge.REPLACE);
  }

  /** Returns the sum, resource by resource. */
  public Resources plus(Resources other) {
    return merge(other, Merge.SUM);
  }

  /** Returns the larger amount, resource by resource. */
  public Resources max(Resources other) {
    return merge(other, Merge.MAX);
  }

  /** Returns what is left of each of these resources after {@code other}, never below 0. */
  public Resources minus(Resources other) {
    Entry[] result = new Entry[entries.length];
    for (int i = 0; i < result.length; i++) {
      result[i] = new Entry(name(i), Math.max(0, amount(i) - other.get(name(i))), 0);
    }
    return new Resources(result);
  }

  /** Returns each rounded amount multiplied by a factor, which must not be negative. */
  public Resources times(long factor) {
    if (factor < 0) {
      throw new IllegalArgumentException("the factor must not be negative, but is " + factor);
    }
    Entry[] result = new Entry[entries.length];
    for (int i = 0; i < result.length; i++) {
      result[i] = new Entry(name(i), Math.multiplyExact(amount(i), factor), 0);
    }
    return new Resources(result);
  }

  /** Returns only the resources whose names pass a test. */
  public Resources only(Predicate<String> names) {
    List<Entry> kept = new ArrayList<>();
    for (Entry entry : entries) {
      if (names.test(entry.name)) {
        kept.add(entry);
      }
    }
    return new Resources(kept.toArray(NONE.entries));
  }

  /** Forgets the fractions, so that further sums add the rounded amounts. */
  Resources rounded() {
    for (Entry entry : entries) {
      if (entry.roundedUpMillis != 0) {
        return times(1);
      }
    }
    return this;
  }

  private Resources merge(Resources other, Merge how) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    Entry[] merged = new Entry[size() + other.size()];
    int count = 0;
    int mine = 0;
    int theirs = 0;
    while (mine < size() || theirs < other.size()) {
      int order =
          mine == size()
              ? 1
              : theirs == other.size() ? -1 : name(mine).compareTo(other.name(theirs));
      if (order != 0) {
        merged[count++] = order < 0 ? entries[mine++] : other.entries[theirs++];
      } else {
        Entry left = entries[mine++];
        Entry right = other.entries[theirs++];
        merged[count++] =
            how == Merge.SUM ? left.plus(right) : how == Merge.MAX ? left.max(right) : right;
      }
    }
    return new Resources(Arrays.copyOf(merged, count));
  }

  /** Returns the amount of a resource, or 0 if it is absent. O(resources). */
  public long get(String name) {
    int index = indexOf(name);
    return index < 0 ? 0 : amount(index);
  }

  /** Returns whether the resource is listed, even with an amount of 0. O(resources). */
  public boolean has(String name) {
    return indexOf(name) >= 0;
  }

  private int indexOf(String name) {
    for (int i = 0; i < entries.length; i++) {
      if (entries[i].name.equals(name)) {
        return i;
      }
    }
    return -1;
  }

  /** Returns the number of resources listed. */
  public int size() {
    return entries.length;
  }

  /** Returns whether no resource is listed. */
  public boolean isEmpty() {
    return entries.length == 0;
  }

  /** Returns the name at an index below {@link #size}. */
  public String name(int index) {
    return entries[index].name;
  }

  /** Returns the amount at an index below {@link #size}. */
  public long amount(int index) {
    return entries[index].amount;
  }

  /** Returns the names in order, as a new list. */
  public List<String> names() {
    List<String> names = new ArrayList<>(entries.length);
    for (Entry entry : entries) {
      names.add(entry.name);
    }
    return names;
  }

  /** Returns an amount of a resource as an exact quantity, such as {@code 1500m} or {@code 4Gi}. */
  public static String format(String name, long amount) {
    if (name.equals(CPU)) {
      return amount % 1000 == 0 ? Long.toString(amount / 1000) : amount + "m";
    }
    boolean bytes =
        name.endsWith(MEMORY) || name.endsWith("storage") || name.startsWith("hugepages-");
    int power = bytes && amount != 0 ? Long.numberOfTrailingZeros(amount) / 10 : 0;
    return (amount >> (10 * power)) + BINARY_SUFFIXES[power];
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (this == other) {
      return true;
    }
    if (!(other instanceof Resources that) || hash != that.hash || size() != that.size()) {
      return false;
    }
    for (int i = 0; i < entries.length; i++) {
      if (!name(i).equals(that.name(i))
          || amount(i) != that.amount(i)
          || entries[i].roundedUpMillis != that.entries[i].roundedUpMillis) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (Entry entry : entries) {
      text.add(entry.name + "=" + format(entry.name, entry.amount));
    }
    return text.toString();
  }
}
