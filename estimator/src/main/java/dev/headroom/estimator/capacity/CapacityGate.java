package dev.headroom.estimator.capacity;

import dev.headroom.core.Resources;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.capacity.CapacityReport.Area;
import dev.headroom.estimator.capacity.CapacityReport.Risk;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Thresholds that a {@link CapacityReport} must keep. With none, any severe risk fails. With some,
 * only they count, and pending pods unless a threshold allows those.
 *
 * <pre>{@code
 * List<String> breaches = CapacityGate.DEFAULT.withMinFree("cpu", 15).breaches(report);
 * }</pre>
 *
 * <p>Immutable and thread-safe.
 */
public final class CapacityGate {
  /** Has no threshold, and exempts nothing. */
  public static final CapacityGate DEFAULT = new CapacityGate(Map.of(), id -> false);

  private interface Rule {
    Stream<String> breaches(CapacityReport report, Predicate<WorkloadId> exempt);
  }

  /** By what they bound, so that a later one replaces an earlier. */
  private final Map<Object, Rule> rules;

  private final Predicate<WorkloadId> exempt;

  private CapacityGate(Map<Object, Rule> rules, Predicate<WorkloadId> exempt) {
    this.rules = rules;
    this.exempt = exempt;
  }

  private CapacityGate with(Object key, Rule rule) {
    Map<Object, Rule> more = new LinkedHashMap<>(rules);
    more.put(key, rule);
    return new CapacityGate(more, exempt);
  }

  /** Each pool that has a resource must have this percentage of it free. */
  public CapacityGate withMinFree(String resource, double percent) {
    return withShare(resource, "free", Area::free, percent, -1);
  }

  /** No pool may have more than this percentage of a resource stranded. */
  public CapacityGate withMaxStranded(String resource, double percent) {
    return withShare(resource, "stranded", Area::stranded, percent, 1);
  }

  private CapacityGate withShare(
      String resource, String word, Function<Area, Resources> part, double percent, int wrongSide) {
    requirePercentage(percent);
    return with(
        List.of(resource, word),
        (report, unused) -> {
          List<Area> pools =
              report.pools().stream().filter(pool -> pool.allocatable().get(resource) > 0).toList();
          if (pools.isEmpty()) {
            return Stream.of("no pool has any " + resource);
          }
          ToDoubleFunction<Area> share =
              pool -> 100.0 * part.apply(pool).get(resource) / pool.allocatable().get(resource);
          return pools.stream()
              .filter(pool -> wrongSide * (share.applyAsDouble(pool) - percent) > 0)
              .sorted(Comparator.comparingDouble(pool -> -wrongSide * share.applyAsDouble(pool)))
              .map(
                  pool ->
                      "%s has %s%% of its %s %s, but %s is %s%%"
                          .formatted(
                              pool.pool().isEmpty()
                                  ? "the pool without a name"
                                  : "pool " + pool.pool(),
                              BigDecimal.valueOf(share.applyAsDouble(pool))
                                  .setScale(1, wrongSide < 0 ? RoundingMode.DOWN : RoundingMode.UP),
                              resource,
                              word,
                              wrongSide < 0 ? "the least" : "the most",
                              plain(percent)));
        });
  }

  /** Each workload must have room to grow by this percentage of its replicas, rounded up. */
  public CapacityGate withMinRoom(double percent) {
    requirePercentage(percent);
    return with(
        "room",
        (report, excused) ->
            report.workloads().stream()
                .filter(
                    each ->
                        !excused.test(each.workload())
                            && 100.0 * each.room() < percent * each.replicas())
                .map(
                    each ->
                        "%s has room for %s more than its %s, but the least is %s%%"
                            .formatted(
                                each.workload(), each.room(), each.replicas(), plain(percent))));
  }

  /**
   * There may be this many risks of a kind, severe or not, and the input must be able to show them.
   */
  public CapacityGate withMaxRisks(Risk.Kind kind, int most) {
    requireCount(most);
    return with(
        kind,
        (report, excused) ->
            Stream.concat(
                excess(kind.toString(), report.risks(kind), excused, most),
                report.unknownRisks().stream()
                    .filter(kind::equals)
                    .map(unused -> kind + " risks cannot be told from this input")));
  }

  /**
   * There may be this many risks {@linkplain CapacityReport#risksBeyond beyond} an earlier
   * report's.
   */
  public CapacityGate withMaxNewRisks(CapacityReport before, int most) {
    requireCount(most);
    return with(
        "new", (report, excused) -> excess("new", report.risksBeyond(before), excused, most));
  }

  /**
   * Lets the risks and the room of some workloads or budgets fail nothing.
   *
   * @param pattern see {@link WorkloadId#matching}
   * @throws IllegalArgumentException if it is malformed
   */
  public CapacityGate exempting(String pattern) {
    return new CapacityGate(rules, exempt.or(WorkloadId.matching(pattern)));
  }

  /** Returns a line for each thing that fails, and so none if the report passes. O(its size). */
  public List<String> breaches(CapacityReport report) {
    if (rules.isEmpty()) {
      return excess("severe", report.risks().stream().filter(Risk::severe).toList(), exempt, 0)
          .toList();
    }
    CapacityGate whole =
        rules.containsKey(Risk.Kind.PENDING) ? this : withMaxRisks(Risk.Kind.PENDING, 0);
    return whole.rules.values().stream().flatMap(rule -> rule.breaches(report, exempt)).toList();
  }

  private static Stream<String> excess(
      String sort, List<Risk> risks, Predicate<WorkloadId> exempt, int most) {
    List<Risk> counted = risks.stream().filter(risk -> !exempt.test(risk.subject())).toList();
    return counted.size() <= most
        ? Stream.empty()
        : Stream.of(
            "%s %s %s, but the most is %s; the first is of %s"
                .formatted(
                    counted.size(),
                    sort,
                    counted.size() == 1 ? "risk" : "risks",
                    most,
                    counted.get(0).subject()));
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }

  private static void requirePercentage(double percent) {
    if (!(percent >= 0 && percent <= 100)) {
      throw new IllegalArgumentException("a percentage must be from 0 to 100, but is " + percent);
    }
  }

  private static void requireCount(int most) {
    if (most < 0) {
      throw new IllegalArgumentException("a number of risks must not be negative, but is " + most);
    }
  }
}
