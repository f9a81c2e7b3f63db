package dev.headroom.core;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/** What a {@link ResourceClaim} asks for. All its requests must be met at once. Immutable. */
public record DeviceClaim(List<Request> requests, List<Constraint> constraints) {
  /** The most devices that one claim can have. */
  public static final int MAX_DEVICES = 32;

  /**
   * A need that the first possible alternative meets.
   *
   * @param alternatives one without a name for {@code exactly}, or those of {@code firstAvailable}
   */
  public record Request(String name, List<Alternative> alternatives) {
    /** Copies the list, which must not be empty. */
    public Request {
      alternatives = List.copyOf(alternatives);
      if (alternatives.isEmpty()) {
        throw new IllegalArgumentException("request " + name + " asks for nothing");
      }
    }
  }

  /**
   * Some devices of one class.
   *
   * @param selectors CEL expressions that a device must pass after those of its class
   * @param count how many, or {@link #ALL}
   * @param adminAccess whether it may take devices that are in use, and leaves them free
   * @param capacity the least that a device must have, which is the share taken of a shareable one
   */
  public record Alternative(
      String name,
      String deviceClass,
      List<String> selectors,
      int count,
      boolean adminAccess,
      List<Toleration> tolerations,
      Map<String, BigDecimal> capacity) {
    /** The count that takes every matching device that the node reaches, and at least one. */
    public static final int ALL = 0;

    /** Copies the collections. */
    public Alternative {
      selectors = List.copyOf(selectors);
      tolerations = List.copyOf(tolerations);
      capacity = Map.copyOf(capacity);
    }
  }

  /**
   * Requires that devices have an attribute, with one value.
   *
   * @param requests those that it covers, each a name or {@code request/alternative}; all if empty
   * @param distinct whether the values must all differ instead
   */
  public record Constraint(List<String> requests, String attribute, boolean distinct) {
    /** Copies the list. */
    public Constraint {
      requests = List.copyOf(requests);
    }
  }

  /** Copies the lists. */
  public DeviceClaim {
    requests = List.copyOf(requests);
    constraints = List.copyOf(constraints);
  }

  /** Returns a claim with one request, which is named after its class. */
  public static DeviceClaim of(String deviceClass, int count, String... selectors) {
    Alternative only =
        new Alternative("", deviceClass, List.of(selectors), count, false, List.of(), Map.of());
    return new DeviceClaim(List.of(new Request(deviceClass, List.of(only))), List.of());
  }
}
