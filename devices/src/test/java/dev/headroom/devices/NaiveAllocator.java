package dev.headroom.devices;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Device;
import dev.headroom.core.DeviceClaim;
import dev.headroom.core.DeviceClaim.Alternative;
import dev.headroom.core.Node;
import dev.headroom.core.ResourceSlice;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Allocation by its definition: it lists every choice of devices in order, and checks each whole
 * choice from scratch. It shares no code with the module, and knows no CEL.
 */
final class NaiveAllocator {
  private record Offer(ResourceSlice slice, Device device) {}

  private record Taken(int claim, String request, Alternative asked, Offer offer) {}

  private final List<Taken> held = new ArrayList<>();
  private final List<ResourceSlice> slices;

  NaiveAllocator(ClusterObjects objects) {
    slices = objects.list(ResourceSlice.class);
  }

  /** Takes devices for a pod's claims, and returns their names; null if there is no way. */
  List<String> allocate(List<DeviceClaim> claims, Node node) {
    List<Offer> offers =
        slices.stream()
            .filter(slice -> slice.reach().includes(node))
            .flatMap(slice -> slice.devices().stream().map(device -> new Offer(slice, device)))
            .toList();
    Stream<List<Taken>> choices = Stream.of(List.of());
    for (int claim = 0; claim < claims.size(); claim++) {
      for (DeviceClaim.Request request : claims.get(claim).requests()) {
        List<List<Taken>> ways = ways(claim, request, offers);
        choices =
            choices
                .flatMap(
                    before ->
                        ways.stream()
                            .map(way -> Stream.concat(before.stream(), way.stream()).toList()))
                .filter(choice -> isValid(choice, claims));
      }
    }
    List<Taken> found = choices.findFirst().orElse(null);
    if (found == null) {
      return null;
    }
    found.stream().filter(each -> !each.asked().adminAccess()).forEach(held::add);
    return found.stream()
        .map(each -> each.offer().slice().pool() + "/" + each.offer().device().name())
        .toList();
  }

  private List<List<Taken>> ways(int claim, DeviceClaim.Request request, List<Offer> offers) {
    List<List<Taken>> ways = new ArrayList<>();
    for (Alternative asked : request.alternatives()) {
      List<Taken> matching =
          offers.stream()
              .filter(
                  offer ->
                      asked.selectors().stream()
                          .allMatch(each -> RandomDevices.SELECTORS.get(each).test(offer.device())))
              .map(offer -> new Taken(claim, request.name(), asked, offer))
              .filter(each -> hasMemory(each, held))
              .toList();
      if (!matching.isEmpty()) {
        ways.addAll(
            subsets(matching, asked.count() == Alternative.ALL ? matching.size() : asked.count()));
      }
    }
    return ways;
  }

  private static List<List<Taken>> subsets(List<Taken> all, int size) {
    List<List<Taken>> subsets = new ArrayList<>(size == 0 ? List.of(List.of()) : List.of());
    for (int i = 0; size > 0 && i + size <= all.size(); i++) {
      for (List<Taken> rest : subsets(all.subList(i + 1, all.size()), size - 1)) {
        subsets.add(Stream.concat(Stream.of(all.get(i)), rest.stream()).toList());
      }
    }
    return subsets;
  }

  private boolean isValid(List<Taken> choice, List<DeviceClaim> claims) {
    for (int i = 0; i < choice.size(); i++) {
      if (!mayTake(choice.get(i), choice.subList(0, i))) {
        return false;
      }
    }
    return IntStream.range(0, claims.size())
        .allMatch(
            claim ->
                claims.get(claim).constraints().stream()
                    .allMatch(each -> holds(each, claim, choice)));
  }

  private boolean mayTake(Taken next, List<Taken> own) {
    List<Taken> all = Stream.concat(held.stream(), own.stream()).toList();
    Device device = next.offer().device();
    boolean inUse = all.stream().anyMatch(each -> each.offer().equals(next.offer()));
    boolean inClaim =
        own.stream()
            .anyMatch(each -> each.offer().equals(next.offer()) && each.claim() == next.claim());
    int cores =
        cores(device)
            + all.stream()
                .map(Taken::offer)
                .distinct()
                .filter(offer -> offer.slice().equals(next.offer().slice()))
                .mapToInt(offer -> cores(offer.device()))
                .sum();
    return (device.shareable()
            ? hasMemory(next, all)
            : !(next.asked().adminAccess() ? inClaim : inUse))
        && (device.taints().isEmpty() || !next.asked().tolerations().isEmpty())
        && (cores(device) == 0
            || (inUse && device.shareable())
            || cores <= next.offer().slice().counters().get("card").get("cores").intValue());
  }

  private static int cores(Device device) {
    return device.consumes().isEmpty() ? 0 : device.consumes().get("card").get("cores").intValue();
  }

  private static boolean hasMemory(Taken next, List<Taken> before) {
    BigDecimal all = next.offer().device().capacity().get("memory").value();
    Stream<Taken> sharers =
        before.stream()
            .filter(each -> each.offer().equals(next.offer()) && each.offer().device().shareable());
    return Stream.concat(sharers, Stream.of(next))
            .mapToInt(each -> each.asked().capacity().getOrDefault("memory", all).intValue())
            .sum()
        <= all.intValue();
  }

  private static boolean holds(DeviceClaim.Constraint constraint, int claim, List<Taken> choice) {
    List<String> scope = constraint.requests();
    List<Object> values =
        choice.stream()
            .filter(each -> each.claim() == claim)
            .filter(
                each ->
                    scope.isEmpty()
                        || scope.contains(each.request())
                        || scope.contains(each.request() + "/" + each.asked().name()))
            .map(each -> each.offer().device().attributes().getOrDefault("numa", "none"))
            .toList();
    int kinds = Set.copyOf(values).size();
    return !values.contains("none")
        && (constraint.distinct() ? kinds == values.size() : kinds <= 1);
  }
}
