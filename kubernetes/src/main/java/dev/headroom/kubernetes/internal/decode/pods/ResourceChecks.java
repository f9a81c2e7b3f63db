package dev.headroom.kubernetes.internal.decode.pods;

import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.syntax.Spelling;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The API server's checks of a pod's resources, where a mistake would turn into a wrong answer. */
public final class ResourceChecks {
  private static final Set<String> NATIVE_RESOURCES =
      Set.of(Resources.CPU, Resources.MEMORY, Resources.EPHEMERAL_STORAGE);

  private ResourceChecks() {}

  public static void check(Value spec) {
    List<Value> owners = new ArrayList<>(spec.get("containers").list());
    owners.addAll(spec.get("initContainers").list());
    owners.add(spec);
    for (Value owner : owners) {
      Value requests = owner.get("resources").get("requests");
      Value limits = owner.get("resources").get("limits");
      for (String name : requests.resources().withAll(limits.resources()).names()) {
        Value written = (requests.has(name) ? requests : limits).get(name);
        if (limits.has(name) && requests.resources().get(name) > limits.resources().get(name)) {
          throw written.error("must not be above its limit of " + limits.get(name).text());
        }
        checkName(written);
        if (!owner.equals(spec)) {
          checkFixed(written, requests.resources(), limits.resources());
        } else if (!List.of(Resources.CPU, Resources.MEMORY).contains(name)
            && !PodSpecs.isHugePages(name)) {
          written.unsimulated("the API server would refuse this; only a container can ask for it");
        }
      }
    }
  }

  /** Devices and huge pages cannot be overcommitted, and devices come whole. */
  private static void checkFixed(Value amount, Resources requests, Resources limits) {
    String name = amount.key();
    if (!isExtended(name) && !PodSpecs.isHugePages(name)) {
      return;
    }
    if (requests.has(name) && (!limits.has(name) || requests.get(name) != limits.get(name))) {
      amount.unsimulated("the API server would refuse this request without an equal limit");
    } else if (isExtended(name)
        && amount.quantity().value() < Integer.MAX_VALUE
        && amount.quantity().milliValue() % 1000 != 0) {
      amount.unsimulated("the API server would refuse this amount, which is not a whole number");
    }
  }

  /** Returns whether a resource is one that a device plugin or an operator adds. */
  public static boolean isExtended(String resource) {
    return resource.contains("/") && !resource.contains("kubernetes.io/");
  }

  private static void checkName(Value amount) {
    String name = amount.key();
    if (name.equals(Resources.MEMORY) && amount.text().endsWith("m")) {
      amount.warn("m means thousandths of a byte; did you mean Mi?");
    } else if (!NATIVE_RESOURCES.contains(name)
        && !name.contains("/")
        && !PodSpecs.isHugePages(name)) {
      String meant = Spelling.nearest(name, new TreeSet<>(NATIVE_RESOURCES));
      amount.unsimulated(
          "the API server would refuse this resource name; "
              + (meant == null
                  ? "it lacks a domain, as in nvidia.com/gpu"
                  : "did you mean " + meant + "?"));
    }
  }
}
