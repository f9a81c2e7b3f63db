package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.core.Controller;
import dev.headroom.core.Labels;
import dev.headroom.core.Owner;
import dev.headroom.core.PodAutoscaler;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.syntax.Value;

/** Decodes the bounds of HorizontalPodAutoscalers and of KEDA's ScaledObjects. */
public final class PodAutoscalers {
  private static final String TARGET = "scaleTargetRef{kind name}";
  private static final String PAUSED = "autoscaling.keda.sh/paused";
  private static final int KEDA_DEFAULT_MAX = 100;

  public static final Kind HPA =
      Kind.of(
          "autoscaling/v2",
          PodAutoscaler.HPA,
          "horizontalpodautoscalers",
          "spec{minReplicas maxReplicas " + TARGET + "}",
          PodAutoscalers::hpa);

  public static final Kind SCALED_OBJECT =
      Kind.of(
          "keda.sh/v1alpha1",
          PodAutoscaler.SCALED_OBJECT,
          "scaledobjects",
          "metadata{annotations} spec{idleReplicaCount minReplicaCount maxReplicaCount "
              + (TARGET + "}"),
          PodAutoscalers::scaledObject);

  private PodAutoscalers() {}

  public static boolean isOne(String kind) {
    return kind.equals(HPA.name()) || kind.equals(SCALED_OBJECT.name());
  }

  private static void hpa(Value object, Decoded into) {
    int min = count(object, "minReplicas", 1);
    into.add(autoscaler(object, min, count(object, "maxReplicas", min)));
  }

  private static void scaledObject(Value object, Decoded into) {
    Labels annotations = object.get("metadata").get("annotations").labels();
    String pinned = annotations.getOrDefault(PAUSED + "-replicas", "");
    if (pinned.matches("[0-9]{1,9}")) {
      into.add(autoscaler(object, Integer.parseInt(pinned), Integer.parseInt(pinned)));
    } else if (!Boolean.parseBoolean(annotations.get(PAUSED))) {
      into.add(
          autoscaler(
              object,
              count(object, "idleReplicaCount", count(object, "minReplicaCount", 0)),
              count(object, "maxReplicaCount", KEDA_DEFAULT_MAX)));
    }
  }

  private static int count(Value object, String field, int fallback) {
    return object.get("spec").get(field).integer(fallback, 0, Integer.MAX_VALUE);
  }

  private static PodAutoscaler autoscaler(Value object, int min, int max) {
    Value target = object.get("spec").get("scaleTargetRef");
    return new PodAutoscaler(
        object.namespace(),
        new Owner(object.get("kind").text(), Templates.name(object)),
        new Owner(target.get("kind").text(Controller.DEPLOYMENT), target.get("name").text()),
        min,
        Math.max(min, max));
  }
}
