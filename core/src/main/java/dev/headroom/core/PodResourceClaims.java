package dev.headroom.core;

import java.util.List;
import java.util.stream.Stream;

/**
 * The device claims of a pod, all in its namespace. Immutable.
 *
 * @param extendedClaim the claim that the scheduler made for its extended resources, or empty
 */
public record PodResourceClaims(List<Entry> entries, String extendedClaim) implements PodTrait {
  /**
   * An entry of {@code spec.resourceClaims}.
   *
   * @param template the {@link ResourceClaimTemplate}, or empty if the claim is not the pod's own
   * @param claim the {@link ResourceClaim}, or empty if it is yet to be made from the template
   */
  public record Entry(String template, String claim) {}

  /** Copies the list. */
  public PodResourceClaims {
    entries = List.copyOf(entries);
  }

  /** Returns the claims of a new pod, one from each template. */
  public static PodResourceClaims fromTemplates(String... templates) {
    return new PodResourceClaims(
        Stream.of(templates).map(name -> new Entry(name, "")).toList(), "");
  }

  /** Returns the names of those that exist as objects, once each. O(entries). */
  public List<String> claimNames() {
    return Stream.concat(entries.stream().map(Entry::claim), Stream.of(extendedClaim))
        .filter(name -> !name.isEmpty())
        .distinct()
        .toList();
  }

  @Override
  public PodResourceClaims renewed() {
    return new PodResourceClaims(
        entries.stream()
            .map(each -> each.template().isEmpty() ? each : new Entry(each.template(), ""))
            .toList(),
        "");
  }
}
