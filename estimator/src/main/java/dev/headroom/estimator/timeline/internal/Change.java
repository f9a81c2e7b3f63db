package dev.headroom.estimator.timeline.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Controller;
import dev.headroom.core.Pod;
import dev.headroom.core.UpdateStrategy;
import dev.headroom.core.Workload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A manifest beside the workload that it replaces.
 *
 * @param running null if the cluster's state lacks it
 * @param template the pod that the manifest's controller will make
 * @param restarts whether every pod is replaced, even if the template is as it was
 */
record Change(Controller applied, @Nullable Controller running, Pod template, boolean restarts) {
  /** Also says what is doubtful about it. */
  static Change of(Timeline timeline, Controller applied, List<Replica> pods, boolean restarts) {
    Controller running =
        Controller.find(timeline.objects(), applied.namespace(), applied.id()).orElse(null);
    String name = applied.id().kind() + " " + applied.namespace() + "/" + applied.id().name();
    if (running == null && !pods.isEmpty()) {
      timeline.warn(
          "the cluster's state has only the pods of "
              + name
              + ", like a dump by Headroom 0.1.0;"
              + " their number stands for its size, and its template counts as changed");
    }
    Pod template =
        new Webhooks(pods, warning -> timeline.warn(name + ": " + warning))
            .mutated(owned(applied), running == null ? null : running.template());
    timeline.warnAbout(template);
    return new Change(applied, running, template, restarts);
  }

  /** A template that was built by hand may name no controller, and would make bare pods. */
  private static Pod owned(Controller applied) {
    Pod template = requireNonNull(applied.template());
    return template.controller() != null || applied.id().kind().equals(Workload.BARE_POD)
        ? template
        : template.toBuilder().controller(applied.id()).build();
  }

  /** Returns whether a controller's pods are those that the manifest asks for. */
  boolean keeps(@Nullable Controller present) {
    return !restarts
        && present != null
        && !present.digest().isEmpty()
        && present.digest().equals(applied.digest());
  }

  UpdateStrategy strategy() {
    return applied.strategy();
  }
}
