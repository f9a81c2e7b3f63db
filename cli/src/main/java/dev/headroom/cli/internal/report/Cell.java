package dev.headroom.cli.internal.report;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.estimator.scaleup.NodeGroups;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;

/** One entry of a {@link Table}. */
public sealed interface Cell {
  static Cell text(String text) {
    return new Text(text);
  }

  static Cell count(long count) {
    return new Figure(Words.number(count));
  }

  /** Returns how many of a bar's steps a fraction fills. Whatever is above 0 shows. */
  static int steps(double fraction, int whole) {
    return fraction == 0 ? 0 : Math.max(1, (int) Math.round(fraction * whole));
  }

  /** Returns the cell as plain text, without any bar. */
  default String words(Money money) {
    if (this instanceof Text text) {
      return text.text();
    }
    if (this instanceof Machine machine) {
      return machine.node().name();
    }
    if (this instanceof Price price) {
      return price.perHour().isPresent() ? money.amount(price.perHour().getAsDouble()) : "-";
    }
    if (this instanceof Share share) {
      return Words.number(share.count());
    }
    return this instanceof Fill fill ? fill.label(" → ") : ((Figure) this).text();
  }

  /** Money, if it is known. The writer ends the column's heading with the period. */
  record Price(OptionalDouble perHour) implements Cell {
    public Price(double perHour) {
      this(OptionalDouble.of(perHour));
    }
  }

  /**
   * A node's name. In a first column, HTML and Markdown add its pool, zone and type.
   *
   * @param pool empty if it is in none
   */
  record Machine(Node node, String pool) implements Cell {
    static final List<Map.Entry<String, Function<Machine, String>>> FACTS =
        List.of(
            Map.entry("Pool", Machine::pool),
            Map.entry("Zone", each -> each.node.labels().getOrDefault(Labels.ZONE, "")),
            Map.entry("Type", each -> Growths.machine(each.node.labels())));

    /** Takes the pool from the node's labels. */
    public Machine(Node node) {
      this(node, NodeGroups.poolOf(node));
    }
  }

  /** Words. */
  record Text(String text) implements Cell {}

  /** A number, already formatted. */
  record Figure(String text) implements Cell {}

  /** A count, with a bar for its share of a whole. */
  record Share(long count, long whole) implements Cell {
    double fraction() {
      return whole == 0 ? 0 : Math.min(1, (double) count / whole);
    }
  }

  /**
   * How much of one node's resource is requested, before and after. A side on which the node does
   * not exist is {@link #ABSENT}.
   */
  record Fill(String resource, long allocatable, long before, long after) implements Cell {
    public static final long ABSENT = -1;

    /** Returns how much of a bar an amount fills, from 0 to 1. */
    double fraction(long amount) {
      return amount <= 0 ? 0 : Math.min(1, (double) amount / allocatable);
    }

    /** Returns the percentages, as in {@code 40→95%}. */
    String label(String arrow) {
      if (allocatable == 0) {
        return "-";
      }
      if (before == ABSENT || after == ABSENT || before == after) {
        return percent(Math.max(before, after)) + "%";
      }
      return percent(before) + arrow + percent(after) + "%";
    }

    private long percent(long amount) {
      return Words.percent((double) amount, (double) allocatable);
    }
  }
}
