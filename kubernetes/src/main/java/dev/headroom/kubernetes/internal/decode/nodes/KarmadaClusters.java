package dev.headroom.kubernetes.internal.decode.nodes;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.Quantity;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.estimator.fleet.Closure;
import dev.headroom.estimator.fleet.ResourceSummary;
import dev.headroom.estimator.fleet.ResourceSummary.Grade;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.Taints;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes the summary, the resource models and the health of a Karmada {@code Cluster}. */
public final class KarmadaClusters {
  public static final Kind KIND =
      Kind.of(
          "cluster.karmada.io/v1alpha1",
          "Cluster",
          "",
          ("metadata{deletionTimestamp} spec{resourceModels{grade ranges{name min}} "
                  + Taints.TAINTS)
              + "} status{conditions{type status} resourceSummary{allocatable allocated allocating"
              + " allocatableModelings{grade count}}}",
          (cluster, into) ->
              into.add(new Summarized(cluster.name(), summary(cluster), closure(cluster))));

  public record Summarized(String name, ResourceSummary summary, @Nullable Closure closure)
      implements ClusterObject {}

  private KarmadaClusters() {}

  /**
   * Karmada's scheduler drops a cluster that is being deleted, but leaves replicas on a tainted
   * one. A cluster with no Ready condition is taken as ready, since files are often cut to the
   * summary.
   */
  private static @Nullable Closure closure(Value cluster) {
    if (cluster.get("metadata").has("deletionTimestamp")) {
      return new Closure("being deleted", false);
    }
    for (Value condition : cluster.get("status").get("conditions").list()) {
      if (condition.get("type").text().equals("Ready") && !isTrue(condition.get("status"))) {
        return new Closure("not ready", true);
      }
    }
    List<String> taints = new ArrayList<>();
    for (Value written : cluster.get("spec").get("taints").list()) {
      Taint taint = Taints.taint(written);
      if (taint.effect() != Taint.Effect.PREFER_NO_SCHEDULE) {
        String value = taint.value().isEmpty() ? "" : "=" + taint.value();
        taints.add(taint.key() + value + ":" + written.get("effect").text());
      }
    }
    return taints.isEmpty() ? null : new Closure("tainted " + String.join(" and ", taints), true);
  }

  /** An unquoted True is a boolean in YAML. */
  private static boolean isTrue(Value status) {
    return status.text().equalsIgnoreCase("True");
  }

  private static ResourceSummary summary(Value cluster) {
    Value summary = cluster.get("status").get("resourceSummary");
    if (!summary.isPresent()) {
      summary.warn("is missing, so the cluster counts as full");
    }
    Value counts = summary.get("allocatableModelings");
    List<Grade> grades = grades(cluster.get("spec").get("resourceModels"), counts);
    return counts.check(
        () ->
            new ResourceSummary(
                summary.get("allocatable").resources(),
                summary.get("allocated").resources(),
                summary.get("allocating").resources(),
                grades));
  }

  /** Grades need both the models and their counts. */
  private static List<Grade> grades(Value models, Value counts) {
    Map<Integer, Resources> minimums = new HashMap<>();
    for (Value model : models.list()) {
      Resources minimum = Resources.NONE;
      for (Value range : model.get("ranges").list()) {
        String name = range.get("name").required().text();
        Value min = range.get("min");
        Quantity least = min.quantity();
        minimum = minimum.withAll(min.check(() -> Resources.NONE.with(name, least)));
      }
      minimums.put(gradeOf(model), minimum);
    }
    List<Grade> grades = new ArrayList<>();
    for (Value count :
        counts.list().stream().sorted(Comparator.comparingInt(KarmadaClusters::gradeOf)).toList()) {
      Resources minimum = minimums.get(gradeOf(count));
      if (minimum != null) {
        grades.add(new Grade(minimum, count.get("count").integer(0, 0, Integer.MAX_VALUE)));
      }
    }
    return grades;
  }

  private static int gradeOf(Value entry) {
    return entry.get("grade").integer(0, 0, Integer.MAX_VALUE);
  }
}
