package dev.headroom.kubernetes.internal.decode.policy;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.Owner;
import dev.headroom.core.PodSelection;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Holds manifests to the quotas on numbers of objects, such as {@code count/configmaps}. Of most
 * kinds the cluster's state has no names, so an object is taken to be new unless it is known. Not
 * thread-safe.
 */
public final class CountQuotas {
  /** These are charged with the pods and claims themselves. */
  private static final Set<String> CHARGED_ELSEWHERE = Set.of("pods", "persistentvolumeclaims");

  private static final Pattern TAKES_ES = Pattern.compile("(s|x|ch|sh)$");
  private static final Pattern TAKES_IES = Pattern.compile("([^aeiou])y$");

  private record Counted(String namespace, String resource) {}

  private record Tally(Value last, int objects) {}

  private final ClusterObjects present;
  private final Map<Counted, Tally> tallies = new LinkedHashMap<>();

  public CountQuotas(ClusterObjects present) {
    this.present = present;
  }

  /** Counts a manifest of any kind. */
  public void count(String kind, Value object) {
    Value metadata = object.get("metadata");
    // An object that nothing else reads may be malformed without stopping the answer.
    if (!metadata.isMapping()
        || Stream.of("name", "namespace")
            .map(metadata::get)
            .anyMatch(each -> each.isMapping() || each.isList())) {
      return;
    }
    String group = Kind.groupOf(object.get("apiVersion").text());
    String resource = plural(kind) + (group.isEmpty() ? "" : "." + group);
    Owner id = new Owner(kind, metadata.get("name").text());
    if (!CHARGED_ELSEWHERE.contains(resource)
        && Controller.find(present, object.namespace(), id).isEmpty()
        && present.find(PodSelection.class, object.namespace(), id.toString()).isEmpty()) {
      add(object, resource);
    }
    if (resource.equals("deployments.apps")) {
      add(object, "replicasets.apps");
    }
  }

  private static String plural(String kind) {
    String name = kind.toLowerCase(Locale.ROOT);
    return TAKES_IES.matcher(TAKES_ES.matcher(name).replaceFirst("$1e")).replaceFirst("$1ie") + "s";
  }

  private void add(Value object, String resource) {
    tallies.merge(
        new Counted(object.namespace(), resource),
        new Tally(object, 1),
        (earlier, one) -> new Tally(object, earlier.objects + 1));
  }

  /** Warns of each limit that the objects may pass, among the cluster's and the manifests' own. */
  public void check(ClusterObjects applied) {
    tallies.forEach(
        (counted, tally) -> {
          for (ResourceQuota quota : applied.list(ResourceQuota.class, counted.namespace)) {
            // Services, Secrets and ConfigMaps also go by their bare names.
            for (String name : List.of("count/" + counted.resource, counted.resource)) {
              long total = used(quota).get(name) + tally.objects;
              if (quota.hard().has(name) && total > quota.hard().get(name)) {
                tally.last.unsimulated(
                    "the API server may refuse this: the manifests take %s to %s if their objects are new, and quota %s allows %s"
                        .formatted(name, total, quota.name(), quota.hard().get(name)));
              }
            }
          }
        });
  }

  /** A quota among the manifests keeps the status of the one that it replaces. */
  private Resources used(ResourceQuota quota) {
    Resources used =
        present.find(ResourceQuota.class, quota.namespace(), quota.name()).orElse(quota).used();
    return used == null ? Resources.NONE : used;
  }
}
