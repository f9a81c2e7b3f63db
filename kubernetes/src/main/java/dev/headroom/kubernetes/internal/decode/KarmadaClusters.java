package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.Quantity;
import dev.headroom.core.Resources;
import dev.headroom.estimator.fleet.ResourceSummary;
import dev.headroom.estimator.fleet.ResourceSummary.Grade;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decodes the summary and the resource models of a Karmada {@code Cluster}. */
public final class KarmadaClusters {
  public static final Kind KIND =
      Kind.of(
          "cluster.karmada.io/v1alpha1",
          "Cluster",
          "",
          "spec{resourceModels{grade ranges{name min}}} status{resourceSummary{allocatable allocated"
              + " allocating allocatableModelings{grade count}}}",
          (cluster, into) -> into.add(new Summarized(cluster.name(), summary(cluster))));

  public record Summarized(String name, ResourceSummary summary) implements ClusterObject {}

  private KarmadaClusters() {}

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
