package dev.headroom.core;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A claim on devices, which all the pods that name it share. Immutable.
 *
 * @param allocation the devices that it has, or null
 * @param reservedFor the names of the pods, and {@code resource/name} of anything else, that use it
 * @param freedWithPods whether it keeps its allocation only while a snapshot has a pod that names
 *     it. Otherwise its devices are in use, pod or no pod
 */
public record ResourceClaim(
    String namespace,
    String name,
    DeviceClaim spec,
    @Nullable Allocation allocation,
    List<String> reservedFor,
    boolean freedWithPods,
    boolean terminating)
    implements ClusterObject {
  /**
   * The devices of a claim.
   *
   * @param nodes where its pods may run, or null for anywhere
   */
  public record Allocation(List<Result> results, @Nullable NodeSelector nodes) {
    /** Copies the list. */
    public Allocation {
      results = List.copyOf(results);
    }
  }

  /**
   * One allocated device.
   *
   * @param request a name, or {@code request/alternative}
   * @param share what is taken of each capacity, or null if the device is taken whole
   */
  public record Result(
      String request,
      String driver,
      String pool,
      String device,
      boolean adminAccess,
      @Nullable Map<String, BigDecimal> share) {}

  /** Copies the list. */
  public ResourceClaim {
    reservedFor = List.copyOf(reservedFor);
  }

  /** Returns a claim that has no devices yet. */
  public static ResourceClaim pending(String namespace, String name, DeviceClaim spec) {
    return new ResourceClaim(namespace, name, spec, null, List.of(), false, false);
  }
}
