package dev.headroom.conformance.random;

import static dev.headroom.conformance.plane.Manifests.yaml;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/** The manifests of a random small cluster with devices, and of claims on them. A seed decides. */
public final class RandomDevices {
  private static final String HEAD =
      "apiVersion: resource.k8s.io/v1, kind: %s, metadata: {name: %s}";
  private static final String OWN = "device.attributes['gpu.example.com']";
  private static final String MEMORY = "device.capacity['gpu.example.com'].memory";

  private final Dice dice;

  public RandomDevices(long seed) {
    dice = new Dice(seed, Topic.MIXED);
  }

  public List<ObjectNode> objects() {
    List<ObjectNode> objects = new ArrayList<>();
    for (String node : dice.nodes()) {
      objects.add(
          yaml(
              "{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {%s: %s}}, status: {capacity: {cpu: %d, pods: 20}}}",
              node, Dice.ZONE, dice.oneOf(Dice.ZONES), dice.pick(3, 16, 16)));
      objects.add(slice("gpu", node, "nodeName: " + node));
      objects.add(slice("nic", node, "nodeName: " + node));
    }
    objects.add(
        slice(
            "fpga",
            "far",
            dice.pick(
                "allNodes: true",
                "nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [a]}]}]}"
                    .formatted(Dice.ZONE))));
    for (String kind : List.of("gpu", "nic", "fpga")) {
      ObjectNode deviceClass = yaml("{%s}", HEAD.formatted("DeviceClass", kind));
      select(deviceClass.putObject("spec"), "device.driver == '" + kind + ".example.com'");
      objects.add(deviceClass);
    }
    return objects;
  }

  private ObjectNode slice(String kind, String pool, String reach) {
    ObjectNode slice =
        yaml(
            "{%s, spec: {driver: %s.example.com, pool: {name: %s, resourceSliceCount: 1}, %s}}",
            HEAD.formatted("ResourceSlice", pool + "-" + kind), kind, pool, reach);
    for (int i = dice.between(0, 6); i > 0; i--) {
      ObjectNode device =
          yaml(
              "{name: d%d, capacity: {memory: {value: %s}}, attributes: {model: {string: %s}, firmware: {version: %s}}}",
              i,
              dice.pick("24G", "40Gi", "80Gi"),
              dice.pick("a100", "l4"),
              dice.pick("1.9.0", "1.10.0", "2.0.0-rc.1"));
      dice.add(
          device.withObjectProperty("attributes"),
          "",
          "example.com/numa: {int: 0}",
          "example.com/numa: {int: 0}",
          "example.com/numa: {int: 1}");
      slice.withArray("/spec/devices").add(device);
    }
    return slice;
  }

  /** Returns the spec of any claim. */
  public ObjectNode claim() {
    boolean constrained = dice.chance(0.4);
    ObjectNode spec = spec(constrained);
    for (int i = dice.pick(1, 1, 2); i > 0; i--) {
      ObjectNode request = spec.withArray("/devices/requests").addObject().put("name", "r" + i);
      if (dice.chance(0.3)) {
        // Which device a later request for all takes depends on an order that varies.
        request
            .putArray("firstAvailable")
            .add(asked(!constrained).put("name", "first"))
            .add(asked(false).put("name", "second"));
      } else {
        request.set("exactly", asked(!constrained));
      }
    }
    return spec;
  }

  /** Returns the spec of a claim whose copies come to the same number in every order. */
  public ObjectNode countableClaim() {
    ObjectNode spec = spec(dice.chance(0.4));
    spec.withArray("/devices/requests").addObject().put("name", "r").set("exactly", asked(false));
    return spec;
  }

  private static ObjectNode spec(boolean constrained) {
    return yaml(
        "{devices: {constraints: [%s]}}", constrained ? "{matchAttribute: example.com/numa}" : "");
  }

  private ObjectNode asked(boolean mayTakeAll) {
    String kind = dice.pick("gpu", "gpu", "gpu", "nic", "fpga");
    ObjectNode asked =
        dice.add(
            yaml("{deviceClassName: %s}", kind),
            "",
            "count: 2",
            "count: 3",
            mayTakeAll ? "allocationMode: All" : "");
    if (kind.equals("gpu") && dice.chance(0.7)) {
      select(
          asked,
          dice.pick(
              OWN + ".model == 'a100'",
              OWN + ".model.matches('^l[0-9]$')",
              OWN + ".firmware.isGreaterThan(semver('1.9.5'))",
              MEMORY + ".compareTo(quantity('40960Mi')) >= 0",
              MEMORY + " == quantity('24000M')",
              "device.attributes['example.com'].?numa.orValue(1) == 1",
              "has(device.attributes['example.com'].numa)"));
    }
    return asked;
  }

  private static void select(ObjectNode holder, String expression) {
    holder.putArray("selectors").addObject().putObject("cel").put("expression", expression);
  }
}
