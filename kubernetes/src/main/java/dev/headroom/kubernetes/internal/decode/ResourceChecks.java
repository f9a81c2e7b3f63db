package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.syntax.Spelling;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The API server's checks of a pod's resources, where a mistake would turn into a wrong answer. */
final class ResourceChecks {
  private static final Set<String> NATIVE_RESOURCES =
      Set.of(Resources.CPU, Resources.MEMORY, Resources.EPHEMERAL_STORAGE);

  private ResourceChecks() {}

  static void check(Value spec) {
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
      }
    }
  }

  private static void checkName(Value amount) {
    String name = amount.key();
    if (name.equals(Resources.MEMORY) && amount.text().endsWith("m")) {
      amount.warn("m means thousandths of a byte; did you mean Mi?");
    } else if (!NATIVE_RESOURCES.contains(name)
        && !name.contains("/")
        && !PodSpecs.isHugePages(name)) {
      String meant = Spelling.nearest(name, new TreeSet<>(NATIVE_RESOURCES));
      amount.warn(
          "the API server would refuse this resource name; "
              + (meant == null
                  ? "it lacks a domain, as in nvidia.com/gpu"
                  : "did you mean " + meant + "?"));
    }
  }
}
