package dev.headroom.devices.internal.allocation;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DeviceClaim;
import dev.headroom.core.DeviceClass;
import dev.headroom.core.ResourceClaim;
import dev.headroom.devices.internal.pools.Catalog;
import dev.headroom.devices.internal.pools.DeviceFilter;
import dev.headroom.devices.internal.pools.Gates;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A claim with its classes looked up.
 *
 * @param requests the alternatives of each
 * @param refusal why PreFilter refuses its pod, or null
 * @param error why any search for it ends in an error, or null
 */
record Claim(List<List<Option>> requests, @Nullable String refusal, @Nullable String error) {

  private static final int MAX_ALTERNATIVES = 8;

  /**
   * One way to meet a request.
   *
   * @param name as an allocation gives it
   * @param constraints those that cover it
   * @param preference its score
   */
  record Option(
      String name,
      DeviceClass deviceClass,
      DeviceFilter filter,
      int count,
      boolean admin,
      List<DeviceClaim.Constraint> constraints,
      int preference) {
    boolean takesAll() {
      return count == DeviceClaim.Alternative.ALL;
    }
  }

  static Claim of(DeviceClaim spec, ClusterObjects objects, Catalog catalog) {
    Gates gates = catalog.gates();
    List<List<Option>> requests = new ArrayList<>();
    String error = null;
    for (DeviceClaim.Request request : spec.requests()) {
      List<Option> options = new ArrayList<>();
      for (DeviceClaim.Alternative asked : request.alternatives()) {
        boolean exact = asked.name().isEmpty();
        String name = exact ? request.name() : request.name() + "/" + asked.name();
        DeviceClass deviceClass = objects.find(DeviceClass.class, asked.deviceClass()).orElse(null);
        if (!exact && !gates.prioritizedList()) {
          return refused(
              "request "
                  + request.name()
                  + ": has subrequests, but the DRAPrioritizedList feature is disabled");
        }
        if (deviceClass == null) {
          return refused(
              "request " + name + ": device class " + asked.deviceClass() + " does not exist");
        }
        if (asked.adminAccess() && !gates.adminAccess()) {
          error = "request " + name + ": admin access is requested, but the feature is disabled";
        } else if (!asked.capacity().isEmpty() && !gates.shares()) {
          error =
              "request "
                  + name
                  + ": has capacity requests, but the DRAConsumableCapacity feature is disabled";
        }
        List<DeviceClaim.Constraint> constraints = new ArrayList<>(spec.constraints());
        constraints.removeIf(
            each ->
                !each.requests().isEmpty()
                    && !each.requests().contains(name)
                    && !each.requests().contains(request.name()));
        options.add(
            new Option(
                name,
                deviceClass,
                catalog.filter(deviceClass, asked),
                asked.count(),
                asked.adminAccess(),
                constraints,
                exact ? 0 : Math.max(0, MAX_ALTERNATIVES - options.size())));
      }
      requests.add(options);
    }
    if (!gates.shares() && spec.constraints().stream().anyMatch(DeviceClaim.Constraint::distinct)) {
      error = "a claim has a distinctAttribute, but the DRAConsumableCapacity feature is disabled";
    }
    return new Claim(requests, null, error);
  }

  private static Claim refused(String reason) {
    return new Claim(List.of(), reason, null);
  }

  Stream<Option> options() {
    return requests.stream().flatMap(List::stream);
  }

  /** Returns false if no node of the catalog can end a search for it in an error. */
  boolean mayFail(Catalog catalog) {
    long devices = 0;
    for (List<Option> options : requests) {
      long fewest = Long.MAX_VALUE;
      for (Option option : options) {
        DeviceFilter.Summary summary = option.filter().summary();
        if (summary.hasFault()
            || (catalog.hasFaultyPool() && option.takesAll())
            || (catalog.hasInvalidPool() && !catalog.gates().skipsFaultyPools())
            || (option.takesAll() && !option.constraints().isEmpty())) {
          return true;
        }
        fewest = Math.min(fewest, option.takesAll() ? summary.mostPerNode() : option.count());
      }
      devices += fewest;
    }
    return error != null || devices > DeviceClaim.MAX_DEVICES;
  }

  /** Returns the sum of the scores of the alternatives that an allocation has taken. */
  long score(List<ResourceClaim.Result> results) {
    return options()
        .filter(
            option -> results.stream().anyMatch(result -> result.request().equals(option.name())))
        .mapToLong(Option::preference)
        .sum();
  }
}
