package dev.headroom.service.internal;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Container;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.core.Toleration;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.KubernetesReader;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a pod from the wire into what the member's API server would store, as far as can be told.
 *
 * <p>Limits do not travel. Where a quota demands them they are at least the requests, so that is
 * what the pod is charged; and it names CPU and memory, so that no quota refuses it for lacking
 * what the real pod may well have.
 */
final class WireAdmission {
  private static final Logger LOG = LoggerFactory.getLogger(WireAdmission.class);
  private static final Resources ALWAYS_NAMED = Resources.of("cpu", "0", "memory", "0");

  private final Supplier<ClusterObjects> objects;

  private final AtomicBoolean warned = new AtomicBoolean();

  WireAdmission(Supplier<ClusterObjects> objects) {
    this.objects = objects;
  }

  private Pod admit(Pod sent) {
    Pod admitted = KubernetesReader.admit(objects.get(), sent);
    if (compares(sent) && !compares(admitted) && !warned.getAndSet(true)) {
      LOG.warn(
          "a request has a toleration with Gt or Lt, which tolerates nothing while the feature gate"
              + " TaintTolerationComparisonOperators is off");
    }
    Resources requests = ALWAYS_NAMED.withAll(admitted.spec().requests());
    return admitted.toBuilder()
        .editSpec(spec -> spec.containers(List.of(Container.of(requests, requests))))
        .build();
  }

  private static boolean compares(Pod pod) {
    return pod.spec().tolerations().stream()
        .anyMatch(each -> each.comparison() != Toleration.Comparison.EQUAL);
  }

  List<Workload> admit(List<Workload> sent) {
    return sent.stream().map(each -> Workload.of(admit(each.template()), each.replicas())).toList();
  }
}
