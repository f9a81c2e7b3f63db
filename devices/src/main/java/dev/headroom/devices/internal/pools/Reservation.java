package dev.headroom.devices.internal.pools;

import dev.headroom.core.ResourceClaim;
import dev.headroom.snapshot.internal.nodes.Assumption;
import java.util.List;
import java.util.Map;

/**
 * The devices that the placing of a run has taken.
 *
 * @param own those of the claims that each pod has for itself
 * @param shared the allocation of each claim that the pods name, which lasts while any pod has it
 */
public record Reservation(
    List<ResourceClaim.Result> own, Map<String, ResourceClaim.Allocation> shared)
    implements Assumption {}
