package dev.headroom.kubernetes.internal.pools;

import dev.headroom.kubernetes.internal.syntax.Fields;
import dev.headroom.kubernetes.internal.syntax.Listings;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;

/** Adds to a catalogue what the {@code aws} command prints of instance types and their prices. */
final class AwsListings {
  /** A product that says otherwise is not what Karpenter launches: a shared Linux machine. */
  private static final Map<String, String> PLAIN_LINUX =
      Map.of(
          "operatingSystem", "Linux",
          "tenancy", "Shared",
          "preInstalledSw", "NA",
          "capacitystatus", "Used",
          "licenseModel", "No License required",
          "marketoption", "OnDemand");

  private static final Fields PRODUCT =
      Fields.of(
          "terms{OnDemand} product{productFamily attributes{instanceType regionCode "
              + (String.join(" ", PLAIN_LINUX.keySet()) + "}}"));

  private final Catalogue catalogue;
  private final Map<List<String>, Instant> spotTimes = new HashMap<>();

  AwsListings(Catalogue catalogue) {
    this.catalogue = catalogue;
  }

  /** Returns how each command's list is read, by its key. */
  Map<String, Listings.Listing> lists() {
    return Map.of(
        "InstanceTypes", new Listings.Listing(Ec2Types.FIELDS, this::type),
        "InstanceTypeOfferings",
            new Listings.Listing(Fields.of("InstanceType LocationType Location"), this::location),
        "PriceList", new Listings.Listing(PRODUCT, this::onDemandPrice),
        "SpotPriceHistory",
            new Listings.Listing(
                Fields.of("InstanceType AvailabilityZone ProductDescription SpotPrice Timestamp"),
                this::spotPrice));
  }

  private void type(Value described) {
    Value classes = described.get("SupportedUsageClasses");
    Ec2Types.decode(described)
        .ifPresent(
            type -> {
              catalogue.add(type);
              if (classes.isPresent() && !classes.texts().contains(WellKnown.ON_DEMAND)) {
                catalogue.withhold(type.name());
              } else {
                catalogue.offer(
                    type.name(), onDemandIn(Catalogue.ANY_ZONE), OptionalDouble.empty());
              }
            });
  }

  private void location(Value offering) {
    if (!offering.get("LocationType").text().equals("availability-zone")) {
      throw offering.error("names no zone; run the command with --location-type availability-zone");
    }
    catalogue.locate(
        offering.get("InstanceType").required().text(), offering.get("Location").required().text());
  }

  private void onDemandPrice(Value product) {
    Value attributes = product.get("product").required().get("attributes");
    for (Map.Entry<String, String> wanted : PLAIN_LINUX.entrySet()) {
      String actual = attributes.get(wanted.getKey()).text(wanted.getValue());
      if (!actual.equalsIgnoreCase(wanted.getValue())) {
        return;
      }
    }
    for (Value term : product.get("terms").get("OnDemand").fields()) {
      for (Value dimension : term.get("priceDimensions").fields()) {
        for (Value amount : dimension.get("pricePerUnit").fields()) {
          // The list has 0 for what is paid for in some other way.
          if (attributes.has("instanceType") && price(amount) > 0) {
            catalogue.priceInRegion(
                attributes.get("instanceType").text(),
                attributes.get("regionCode").text(),
                price(amount));
          }
        }
      }
    }
  }

  private void spotPrice(Value quote) {
    String type = quote.get("InstanceType").required().text();
    String zone = quote.get("AvailabilityZone").required().text();
    Instant time = Objects.requireNonNullElse(quote.get("Timestamp").instant(), Instant.MIN);
    if (quote.get("ProductDescription").text("Linux/UNIX").startsWith("Linux/UNIX")
        && !time.isBefore(spotTimes.getOrDefault(List.of(type, zone), Instant.MIN))) {
      spotTimes.put(List.of(type, zone), time);
      catalogue.offer(
          type,
          new Catalogue.Market(zone, WellKnown.SPOT),
          OptionalDouble.of(price(quote.get("SpotPrice"))));
    }
  }

  private static double price(Value amount) {
    return CatalogueTable.price(amount.required())
        .orElseThrow(() -> amount.error("must be a number"));
  }

  private static Catalogue.Market onDemandIn(String zone) {
    return new Catalogue.Market(zone, WellKnown.ON_DEMAND);
  }
}
