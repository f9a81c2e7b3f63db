package dev.headroom.kubernetes.internal.decode.devices;

import dev.headroom.core.DeviceClaim;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.PodSpec;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceClaimTemplate;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.SelectorDecoder;
import dev.headroom.kubernetes.internal.decode.Taints;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decodes ResourceClaims, their templates, and what pods say of them. */
public final class Claims {
  public static final String POD_SPEC =
      "resourceClaims?{name resourceClaimName resourceClaimTemplateName}";
  public static final String POD_STATUS =
      "resourceClaimStatuses{name resourceClaimName} extendedResourceClaimStatus{resourceClaimName}";

  private static final String ASKED =
      "deviceClassName allocationMode count adminAccess capacity!{requests} "
          + Slices.SELECTORS
          + " "
          + Taints.TOLERATIONS;
  private static final String SPEC =
      "spec?{devices?{constraints?{requests matchAttribute distinctAttribute}"
          + (" requests?{name "
              + ASKED
              + " exactly?{"
              + ASKED
              + "} firstAvailable?{name "
              + ASKED
              + "}}}}");

  public static final Kind CLAIM =
      Kind.of(
          Slices.VERSION,
          "ResourceClaim",
          "resourceclaims",
          "metadata{deletionTimestamp} "
              + SPEC
              + " status{reservedFor{resource name} allocation{nodeSelector"
              + SelectorDecoder.NODES
              + " devices{results{request driver pool device adminAccess shareID consumedCapacity}}}}",
          (claim, into) -> into.add(claim(claim)));

  public static final Kind TEMPLATE =
      Kind.of(
          Slices.VERSION,
          "ResourceClaimTemplate",
          "resourceclaimtemplates",
          "spec?{" + SPEC + "}",
          (object, into) ->
              into.add(
                  new ResourceClaimTemplate(
                      object.namespace(),
                      object.name(),
                      spec(object.get("spec").get("spec").required()))));

  /** The API server's limits. */
  private static final int MAX_REQUESTS = 32;

  private static final int MAX_ALTERNATIVES = 8;

  private Claims() {}

  private static ResourceClaim claim(Value claim) {
    Value allocation = claim.get("status").get("allocation");
    return new ResourceClaim(
        claim.namespace(),
        claim.name(),
        spec(claim.get("spec")),
        allocation.isPresent()
            ? new ResourceClaim.Allocation(
                allocation.get("devices").get("results").list(Claims::result),
                SelectorDecoder.nodes(allocation.get("nodeSelector")))
            : null,
        claim.get("status").get("reservedFor").list(Claims::user),
        false,
        claim.get("metadata").has("deletionTimestamp"));
  }

  private static String user(Value user) {
    String resource = user.get("resource").text("pods");
    return (resource.equals("pods") ? "" : resource + "/") + user.get("name").text();
  }

  private static ResourceClaim.Result result(Value result) {
    return new ResourceClaim.Result(
        result.get("request").sharedText(),
        result.get("driver").required().sharedText(),
        result.get("pool").required().sharedText(),
        result.get("device").required().sharedText(),
        result.get("adminAccess").bool(),
        result.has("shareID") ? amounts(result.get("consumedCapacity")) : null);
  }

  private static DeviceClaim spec(Value spec) {
    Value devices = spec.get("devices");
    return spec.intern(
        new DeviceClaim(
            Slices.atMost(MAX_REQUESTS, devices.get("requests")).list(Claims::request),
            Slices.atMost(MAX_REQUESTS, devices.get("constraints")).list(Claims::constraint)));
  }

  private static DeviceClaim.Request request(Value request) {
    List<DeviceClaim.Alternative> alternatives =
        Slices.atMost(MAX_ALTERNATIVES, request.get("firstAvailable"))
            .list(each -> alternative(each.get("name").required().text(), each));
    if (alternatives.isEmpty() == (!request.has("exactly") && !request.has("deviceClassName"))) {
      throw request.error("needs either exactly or firstAvailable");
    }
    // In v1beta1 the request itself has the fields of exactly.
    return new DeviceClaim.Request(
        request.get("name").required().text(),
        alternatives.isEmpty()
            ? List.of(alternative("", request.has("exactly") ? request.get("exactly") : request))
            : alternatives);
  }

  private static DeviceClaim.Alternative alternative(String name, Value asked) {
    boolean all = asked.get("allocationMode").oneOf("", "ExactCount", "All").equals("All");
    return new DeviceClaim.Alternative(
        name,
        asked.get("deviceClassName").required().sharedText(),
        Slices.selectors(asked),
        all
            ? DeviceClaim.Alternative.ALL
            : Math.max(1, asked.get("count").integer(1, 0, Integer.MAX_VALUE)),
        asked.get("adminAccess").bool(),
        asked.get("tolerations").list().stream()
            .filter(each -> !each.get("effect").text().equals("None"))
            .map(Taints::toleration)
            .toList(),
        amounts(asked.get("capacity").get("requests")));
  }

  private static DeviceClaim.Constraint constraint(Value constraint) {
    boolean distinct = constraint.has("distinctAttribute");
    Value attribute = constraint.get(distinct ? "distinctAttribute" : "matchAttribute").required();
    if (!attribute.text().contains("/")) {
      throw attribute.error("needs a domain, as in gpu.example.com/" + attribute.text());
    }
    return new DeviceClaim.Constraint(
        constraint.get("requests").texts(), attribute.text(), distinct);
  }

  private static Map<String, BigDecimal> amounts(Value quantities) {
    Map<String, BigDecimal> amounts = new HashMap<>();
    quantities.fields().forEach(each -> amounts.put(each.key(), Slices.amount(each)));
    return Map.copyOf(amounts);
  }

  /** Returns whether a pod has claims but does not say which, as in a dump of release 0.1.0. */
  public static boolean areUnknown(Value spec) {
    return spec.get("resourceClaims").list().stream()
        .anyMatch(
            entry -> !entry.has("resourceClaimName") && !entry.has("resourceClaimTemplateName"));
  }

  /** Adds the claims that a pod's spec names. */
  public static void decode(Value spec, PodSpec.Builder into) {
    if (!spec.get("resourceClaims").list().isEmpty() && !areUnknown(spec)) {
      into.trait(new PodResourceClaims(entries(spec, Map.of()), ""));
    }
  }

  /** Adds the names of the claims that have been made for a pod. */
  public static PodSpec withStatus(PodSpec decoded, Value spec, Value status) {
    if ((!status.has("resourceClaimStatuses") && !status.has("extendedResourceClaimStatus"))
        || areUnknown(spec)) {
      return decoded;
    }
    Map<String, String> made = new HashMap<>();
    status
        .get("resourceClaimStatuses")
        .list()
        .forEach(each -> made.put(each.get("name").text(), each.get("resourceClaimName").text()));
    return decoded.toBuilder()
        .trait(
            new PodResourceClaims(
                entries(spec, made),
                status.get("extendedResourceClaimStatus").get("resourceClaimName").text()))
        .build();
  }

  private static List<PodResourceClaims.Entry> entries(Value spec, Map<String, String> made) {
    return spec.get("resourceClaims")
        .list(
            entry -> {
              if (entry.has("resourceClaimName") && entry.has("resourceClaimTemplateName")) {
                throw entry.error(
                    "may have only one of resourceClaimName and resourceClaimTemplateName");
              }
              return entry.has("resourceClaimName")
                  ? new PodResourceClaims.Entry(
                      "", entry.get("resourceClaimName").required().sharedText())
                  : new PodResourceClaims.Entry(
                      entry.get("resourceClaimTemplateName").required().sharedText(),
                      made.getOrDefault(entry.get("name").text(), ""));
            });
  }
}
