package dev.headroom.devices.internal.pools;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import com.google.common.collect.MapMaker;
import dev.headroom.core.Device;
import dev.headroom.core.DeviceTaintRule;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.devices.internal.selectors.Selector;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which devices suit a kind of request, whatever is in use. Thread-safe. */
public final class DeviceFilter {
  record Key(
      List<String> classSelectors,
      List<String> selectors,
      List<Toleration> tolerations,
      Map<String, BigDecimal> capacity) {}

  /** How a device suits the request. */
  public enum Fit {
    NO,
    YES,
    /** It matches, so that a request for all devices needs it, but it cannot be had. */
    BARRED,
    /** A selector fails on it. */
    FAULT
  }

  /** The fit of each device of a pool. */
  public static final class Fits {
    private final Fit[] fits;
    private final Map<Integer, Map<String, BigDecimal>> shares = new HashMap<>();
    private @Nullable String fault;

    private Fits(int size) {
      fits = new Fit[size];
    }

    public Fit of(int device) {
      return fits[device];
    }

    /** Returns what the request takes of a shareable device; null for one that is taken whole. */
    public @Nullable Map<String, BigDecimal> share(int device) {
      return shares.isEmpty() ? null : shares.get(device);
    }

    /** Returns the first fault in the pool, or null. */
    public @Nullable String fault() {
      return fault;
    }
  }

  /**
   * What holds over all the catalog.
   *
   * @param joinsNodes whether a device that suits can be taken from several nodes
   * @param mostPerNode a bound on the matching devices that one node reaches
   */
  public record Summary(boolean hasFault, boolean joinsNodes, int mostPerNode) {}

  private final Key key;
  private final Catalog catalog;
  private final AtomicReferenceArray<@Nullable Fits> byNumber;
  private final Map<Pool, Fits> carried = new MapMaker().weakKeys().makeMap();
  private final Supplier<Summary> summary = Suppliers.memoize(this::sumUpAll);

  DeviceFilter(Key key, Catalog catalog) {
    this.key = key;
    this.catalog = catalog;
    this.byNumber = new AtomicReferenceArray<>(catalog.poolCount());
  }

  public Fits in(Pool pool) {
    if (pool.number == Pool.CARRIED) {
      return carried.computeIfAbsent(pool, this::judge);
    }
    Fits known = byNumber.get(pool.number);
    if (known == null) {
      known = judge(pool);
      byNumber.set(pool.number, known);
    }
    return known;
  }

  private Fits judge(Pool pool) {
    List<Selector> selectors =
        Stream.concat(key.classSelectors().stream(), key.selectors().stream())
            .map(Selector::of)
            .toList();
    Fits all = new Fits(pool.size());
    for (int i = 0; i < pool.size(); i++) {
      all.fits[i] = judge(pool, i, selectors, all);
    }
    return all;
  }

  private Fit judge(Pool pool, int index, List<Selector> selectors, Fits into) {
    Device device = pool.device(index);
    Gates gates = catalog.gates();
    if (device.awaitsBinding() && !gates.bindingConditions()) {
      return Fit.NO;
    }
    for (Selector selector : selectors) {
      Selector.Verdict verdict = selector.test(pool.driver(), device);
      if (!verdict.matches()) {
        into.fault = into.fault == null ? verdict.fault() : into.fault;
        return verdict.fault() == null ? Fit.NO : Fit.FAULT;
      }
    }
    Map<String, BigDecimal> share = gates.shares() ? Shares.of(key.capacity(), device) : Map.of();
    if (share == null) {
      return Fit.NO;
    }
    if (pool.isShareable(device)) {
      into.shares.put(index, share);
    }
    boolean barred =
        (!gates.partitions() && !device.consumes().isEmpty())
            || (gates.taints() && !tolerates(pool, device));
    return barred ? Fit.BARRED : Fit.YES;
  }

  private boolean tolerates(Pool pool, Device device) {
    Stream<Taint> ruled =
        catalog.rules().stream()
            .filter(
                rule ->
                    covers(rule.driver(), pool.driver())
                        && covers(rule.pool(), pool.name())
                        && covers(rule.device(), device.name()))
            .map(DeviceTaintRule::taint);
    return Stream.concat(device.taints().stream(), ruled)
        .allMatch(taint -> taint.isToleratedBy(key.tolerations()));
  }

  private static boolean covers(String wanted, String name) {
    return wanted.isEmpty() || wanted.equals(name);
  }

  /** O(devices) on the first call. */
  public Summary summary() {
    return requireNonNull(summary.get());
  }

  private Summary sumUpAll() {
    Summary all = sumUp(catalog.networkedSpans());
    int networked = all.mostPerNode();
    for (List<Span> spans : catalog.localSpans()) {
      Summary own = sumUp(spans);
      all =
          new Summary(
              all.hasFault() || own.hasFault(),
              all.joinsNodes() || own.joinsNodes(),
              Math.max(all.mostPerNode(), networked + own.mostPerNode()));
    }
    return all;
  }

  private Summary sumUp(List<Span> spans) {
    boolean fault = false;
    boolean joins = false;
    int matching = 0;
    for (Span span : spans) {
      Fits fits = in(span.pool());
      fault |= fits.fault != null;
      for (int i = span.first(); i < span.end(); i++) {
        joins |= fits.of(i) != Fit.NO && span.joinsNodes();
        matching += fits.of(i) == Fit.NO ? 0 : 1;
      }
    }
    return new Summary(fault, joins, matching);
  }
}
