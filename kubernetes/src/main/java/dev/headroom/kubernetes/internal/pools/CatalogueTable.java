package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.Labels;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.syntax.Spelling;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/** Reads the rows of a catalogue in CSV, each an instance type, an offer of one, or both. */
final class CatalogueTable {
  private static final String LABEL = "label:";
  private static final String NAME = "name";
  private static final String PRICE = "pricePerHour";
  private static final String ZONE = "zone";
  private static final String CAPACITY_TYPE = "capacityType";
  private static final List<String> COLUMNS =
      List.of(
          NAME,
          PRICE,
          ZONE,
          CAPACITY_TYPE,
          Resources.CPU,
          Resources.MEMORY,
          Resources.PODS,
          Resources.EPHEMERAL_STORAGE);
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "instancetype", NAME,
          "price", PRICE,
          "availabilityzone", ZONE,
          "label:topology.kubernetes.io/zone", ZONE,
          "label:karpenter.sh/capacitytype", CAPACITY_TYPE);
  private static final Pattern CURRENCY = Pattern.compile("\\p{Sc}|\\h");
  private static final Pattern NO_PRICE = Pattern.compile("(?i)|-|#?n/?a|unavailable");

  /** The kubelet's default. */
  private static final int USUAL_PODS = 110;

  private final Catalogue catalogue;
  private final Map<String, InstanceType> seen = new HashMap<>();

  CatalogueTable(Catalogue catalogue) {
    this.catalogue = catalogue;
  }

  /** Returns the name under which a column is read, or an empty string if it is not. */
  static String column(Value heading) {
    boolean capitals = heading.text().equals(heading.text().toUpperCase(Locale.ROOT));
    String written =
        capitals
            ? heading.text().toLowerCase(Locale.ROOT)
            : heading.text().replaceFirst("^Label:", LABEL);
    String plain = plain(written);
    for (String column : COLUMNS) {
      if (plain(column).equals(plain) || column.equals(SYNONYMS.get(plain))) {
        return column;
      }
    }
    if (written.startsWith(LABEL)
        || written.startsWith("hugepages-")
        || written.matches("\\S+\\.\\S+/\\S+")) {
      return written;
    }
    String meant = Spelling.nearest(written, COLUMNS);
    heading.warn(
        "the column \"%s\" is ignored; %s"
            .formatted(
                written,
                meant == null ? "a label's is headed label:KEY" : "did you mean " + meant + "?"));
    return "";
  }

  private static String plain(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[ _-]", "");
  }

  void add(Value row) {
    String name = row.get(NAME).required().text();
    Map<String, String> labels = new HashMap<>();
    Resources allocatable = Resources.NONE;
    for (Value cell : row.fields()) {
      if (cell.key().startsWith(LABEL)) {
        labels.put(cell.key().substring(LABEL.length()), label(cell));
      } else if (!List.of(NAME, PRICE, ZONE, CAPACITY_TYPE).contains(cell.key())) {
        allocatable = allocatable.with(cell.key(), cell.quantity());
      }
    }
    if (!allocatable.isEmpty() || !labels.isEmpty()) {
      addType(row, new InstanceType(name, Labels.copyOf(labels), checked(row, allocatable)));
    }
    catalogue.offer(
        name, new Catalogue.Market(row.get(ZONE).text(), capacityType(row)), price(row.get(PRICE)));
  }

  /** A spreadsheet writes its booleans in capitals. */
  private static String label(Value cell) {
    String text = cell.sharedText();
    return text.equals("TRUE") || text.equals("FALSE") ? text.toLowerCase(Locale.ROOT) : text;
  }

  private void addType(Value row, InstanceType type) {
    InstanceType earlier = seen.put(type.name(), type);
    if (earlier != null && !earlier.equals(type)) {
      throw row.get(NAME).error(type.name() + " has other resources or labels in an earlier row");
    }
    catalogue.add(type);
  }

  private static Resources checked(Value row, Resources allocatable) {
    row.get(Resources.CPU).required();
    Value memory = row.get(Resources.MEMORY).required();
    if (allocatable.get(Resources.MEMORY) < 1 << 24 && memory.text().matches("[1-9][\\d.]*")) {
      throw memory.error("would be " + memory.text() + " bytes; give it a unit, as in 16Gi");
    }
    return allocatable.with(
        Resources.PODS, row.get(Resources.PODS).integer(USUAL_PODS, 0, Integer.MAX_VALUE));
  }

  private static String capacityType(Value row) {
    Value cell = row.get(CAPACITY_TYPE);
    return switch (plain(cell.text())) {
      case "", "ondemand" -> WellKnown.ON_DEMAND;
      case WellKnown.SPOT -> WellKnown.SPOT;
      case WellKnown.RESERVED -> WellKnown.RESERVED;
      default -> throw cell.error("must be on-demand, spot or reserved, but is " + cell.text());
    };
  }

  static OptionalDouble price(Value cell) {
    String text = CURRENCY.matcher(cell.text()).replaceAll("");
    if (NO_PRICE.matcher(text).matches()) {
      return OptionalDouble.empty();
    }
    try {
      double price = new BigDecimal(text).doubleValue();
      if (price >= 0 && Double.isFinite(price)) {
        return OptionalDouble.of(price);
      }
    } catch (NumberFormatException e) {
      throw cell.error("must be a number, but is \"" + cell.text() + "\"");
    }
    throw cell.error("must be 0 or more, but is " + cell.text());
  }
}
