package dev.headroom.examples.racks;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.CustomKind;
import java.util.List;

/** A custom resource, named after a rack, that keeps the rack for one tenant even while empty. */
public record RackReservation(String name, String tenant) implements ClusterObject {
  static final CustomKind KIND =
      new CustomKind(
          "example.com/v1",
          "RackReservation",
          "rackreservations",
          List.of("spec"),
          object ->
              new RackReservation(
                  object.get("metadata").get("name").text(""),
                  object.get("spec").get("tenant").required().text("")));

  static boolean admits(ClusterObjects objects, String rack, String tenant) {
    return objects
        .find(RackReservation.class, rack)
        .map(found -> found.tenant.equals(tenant))
        .orElse(true);
  }
}
