package dev.headroom.kubernetes.internal.decode.policy;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Container;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** A namespace's defaults and bounds for the resources of new pods and claims. */
public record LimitRange(String namespace, String name, List<Item> items) implements ClusterObject {
  private static final String STORAGE = "storage";

  public static final Kind KIND =
      Kind.of(
          "v1",
          "LimitRange",
          "limitranges",
          "spec!{limits!{type default defaultRequest min max maxLimitRequestRatio}}",
          (range, into) ->
              into.add(
                  new LimitRange(
                      range.namespace(),
                      range.name(),
                      range.get("spec").get("limits").list(LimitRange::item))));

  /**
   * One entry.
   *
   * @param ratios the most that a limit may be of its request, in thousandths
   */
  record Item(
      String type,
      Resources defaultRequests,
      Resources defaultLimits,
      Resources min,
      Resources max,
      Resources ratios) {}

  private static Item item(Value item) {
    Resources min = item.get("min").resources();
    Resources max = item.get("max").bounds();
    Resources limits = max.withAll(item.get("default").resources());
    Resources requests = min.withAll(limits).withAll(item.get("defaultRequest").resources());
    Value written = item.get("maxLimitRequestRatio");
    Resources ratios = written.bounds(written.bounds().names().toArray(String[]::new));
    return new Item(item.get("type").required().text(), requests, limits, min, max, ratios);
  }

  /** Fills in what a container leaves out. Within one range, a later entry wins. */
  Container defaulted(Container container) {
    Resources requests = Resources.NONE;
    Resources limits = Resources.NONE;
    for (Item item : items) {
      if (item.type().equals("Container")) {
        requests = requests.withAll(item.defaultRequests());
        limits = limits.withAll(item.defaultLimits());
      }
    }
    return new Container(
        requests.withAll(container.requests()),
        limits.withAll(container.limits()),
        container.sidecar(),
        null);
  }

  /** Returns the ways in which a pod, after its defaults, breaks the bounds. */
  List<String> violations(PodSpec spec) {
    List<String> found = new ArrayList<>();
    for (Item item : items) {
      if (item.type().equals("Pod")) {
        PodSpec own = spec.toBuilder().overhead(Resources.NONE).build();
        check(item, own.requests(), own.limits(), found);
      } else if (item.type().equals("Container")) {
        spec.initContainers().forEach(each -> check(item, each.requests(), each.limits(), found));
        spec.containers().forEach(each -> check(item, each.requests(), each.limits(), found));
      }
    }
    return found;
  }

  /** Tells of each bound of a namespace that a new claim breaks. */
  public static void checkClaim(
      ClaimSpec claim, String namespace, ClusterObjects objects, Consumer<String> refused) {
    for (LimitRange range : objects.list(LimitRange.class, namespace)) {
      for (Item item : range.items()) {
        boolean small = claim.bytes() < item.min().get(STORAGE);
        boolean large = item.max().has(STORAGE) && claim.bytes() > item.max().get(STORAGE);
        if (item.type().equals("PersistentVolumeClaim") && (small || large)) {
          refused.accept(
              ("the API server would refuse its claim under LimitRange " + range.name())
                  + ": each claim must request at "
                  + (small
                      ? "least " + amount(item.min(), STORAGE)
                      : "most " + amount(item.max(), STORAGE)));
        }
      }
    }
  }

  private static void check(Item item, Resources requests, Resources limits, List<String> found) {
    String each = "each " + item.type().toLowerCase(Locale.ROOT);
    for (String name : item.min().names()) {
      if (requests.get(name) < item.min().get(name)) {
        found.add(each + " must request at least " + amount(item.min(), name));
      } else if (limits.has(name) && limits.get(name) < item.min().get(name)) {
        found.add(each + "'s limits must come to at least " + amount(item.min(), name));
      }
    }
    for (String name : item.max().names()) {
      if (!limits.has(name) || limits.max(requests).get(name) > item.max().get(name)) {
        found.add(each + " must request and be limited to at most " + amount(item.max(), name));
      }
    }
    for (String name : item.ratios().names()) {
      double ratio = item.ratios().get(name) / 1000.0;
      if (requests.get(name) == 0
          || limits.get(name) == 0
          || (double) limits.get(name) / requests.get(name) > ratio) {
        found.add(each + " needs a " + name + " limit of at most " + ratio + " times its request");
      }
    }
    // A pod's limits leave out the containers that have none, so they may be below its requests.
    for (String name :
        item.type().equals("Pod") ? List.<String>of() : item.defaultLimits().names()) {
      if (limits.has(name) && requests.get(name) > limits.get(name)) {
        found.add("a request is above the default limit of " + amount(limits, name));
      }
    }
  }

  private static String amount(Resources amounts, String name) {
    return Resources.format(name, amounts.get(name)) + " " + name;
  }
}
