package dev.headroom.cli.internal.capacity;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Resources;
import dev.headroom.estimator.capacity.CapacityReport;
import dev.headroom.estimator.capacity.CapacityReport.Area;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of room by pool and zone, beside an earlier state's if there is one. */
final class AreaTables {
  private static final List<String> UNITS = List.of("Ki", "Mi", "Gi", "Ti", "Pi");

  private final CapacityReport now;
  private final Optional<CapacityReport> before;

  /** CPU, memory, and the extended resources that some pod requests. */
  private final List<String> resources;

  AreaTables(CapacityReport now, Optional<CapacityReport> before) {
    this.now = now;
    this.before = before;
    Area total = now.total();
    this.resources =
        Stream.concat(
                Stream.of(Resources.CPU, Resources.MEMORY),
                total.allocatable().names().stream()
                    .filter(
                        name ->
                            name.contains("/")
                                && (name.endsWith("/gpu") || total.requested().get(name) > 0)))
            .toList();
  }

  /** Returns the resource of which an area has the least share free. */
  static String scarcest(Area area) {
    return area.allocatable().names().stream()
        .min(Comparator.comparingDouble(name -> freeShare(area, name)))
        .orElse(Resources.CPU);
  }

  static double freeShare(Area area, String resource) {
    return (double) area.free().get(resource) / Math.max(1, area.allocatable().get(resource));
  }

  static List<Area> fullestFirst(List<Area> areas) {
    return areas.stream()
        .sorted(Comparator.comparingDouble(area -> freeShare(area, scarcest(area))))
        .toList();
  }

  static String name(String name) {
    return name.isEmpty() ? "(none)" : name;
  }

  Table pools() {
    return table("Pools", "Pool", CapacityReport::pools, area -> name(area.pool()));
  }

  Table zones() {
    return table(
        "Zones",
        "Zone",
        report -> report.zoneLosses().isEmpty() ? List.of() : report.zones(),
        area -> name(area.zone()));
  }

  /** It has rows only if they say more than the other two. */
  Table poolsByZone() {
    boolean finer = now.areas().size() > Math.max(now.pools().size(), now.zones().size());
    return table(
        "Pools by zone",
        "Pool and zone",
        report -> finer ? report.areas() : List.of(),
        area -> name(area.pool()) + " in " + name(area.zone()));
  }

  private Table table(
      String title,
      String heading,
      Function<CapacityReport, List<Area>> areas,
      Function<Area, String> name) {
    Map<String, Area> earlier = new LinkedHashMap<>();
    before.map(areas).orElse(List.of()).forEach(area -> earlier.put(name.apply(area), area));
    List<List<Cell>> rows = new ArrayList<>();
    for (Area area : fullestFirst(areas.apply(now))) {
      rows.add(row(name.apply(area), area, earlier.remove(name.apply(area))));
    }
    Resources none = Resources.NONE;
    earlier.forEach(
        (gone, then) ->
            rows.add(row(gone, new Area("", "", 0, 0, none, none, none, none, none), then)));
    return new Table(
        title,
        List.of(
            heading,
            "Nodes",
            "cpu requested",
            "memory requested",
            "Free",
            "Of that, stranded",
            "Largest pod"),
        rows);
  }

  private List<Cell> row(String name, Area area, @Nullable Area then) {
    int added = before.isEmpty() ? 0 : area.nodes() - (then == null ? 0 : then.nodes());
    return List.of(
        Cell.text(name),
        new Cell.Figure(
            Words.number(area.nodes())
                + (added == 0 ? "" : " (" + signed(added) + ")")
                + (area.closedNodes() == 0
                    ? ""
                    : ", " + Words.number(area.closedNodes()) + " closed")),
        fill(Resources.CPU, area, then),
        fill(Resources.MEMORY, area, then),
        Cell.text(amounts(area, area.free())),
        Cell.text(amounts(area, area.stranded())),
        Cell.text(area.largestPod().isEmpty() ? "none" : amounts(area, area.largestPod())));
  }

  static String signed(long change) {
    return (change > 0 ? "+" : "") + Words.number(change);
  }

  /** The earlier amount is scaled, since the area may have had another size. */
  private static Cell fill(String resource, Area area, @Nullable Area then) {
    long whole = area.allocatable().get(resource);
    long requested = area.requested().get(resource);
    long earlier =
        then == null || !then.allocatable().has(resource)
            ? requested
            : Math.round(
                (double) whole * then.requested().get(resource) / then.allocatable().get(resource));
    boolean same =
        whole == 0
            || Words.percent((double) earlier, (double) whole)
                == Words.percent((double) requested, (double) whole);
    return new Cell.Fill(resource, whole, same ? requested : earlier, requested);
  }

  private String amounts(Area area, Resources amounts) {
    return resources.stream()
        .filter(area.allocatable()::has)
        .map(name -> amount(name, amounts.get(name)))
        .collect(Collectors.joining(", "));
  }

  /** Rounds down, so that a pod of the size that is shown does fit. */
  private static String amount(String resource, long amount) {
    if (resource.equals(Resources.CPU)) {
      return roundedDown(amount / 1e3) + " cpu";
    }
    if (!resource.equals(Resources.MEMORY)) {
      return Words.number(amount) + " " + resource.substring(resource.lastIndexOf('/') + 1);
    }
    int unit = Math.min(UNITS.size(), Math.max(1, (63 - Long.numberOfLeadingZeros(amount)) / 10));
    return amount == 0 ? "0Gi" : roundedDown(amount / Math.pow(1024, unit)) + UNITS.get(unit - 1);
  }

  private static String roundedDown(double value) {
    int scale = value < 1 ? 100 : 10;
    return value >= 100
        ? Words.number((long) value)
        : Words.decimal(Math.floor(value * scale + 1e-9) / scale, 2);
  }
}
