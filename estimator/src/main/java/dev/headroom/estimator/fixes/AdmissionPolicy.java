package dev.headroom.estimator.fixes;

import dev.headroom.core.Pod;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a cluster's API server makes of a changed pod, apart from its quotas. {@code
 * ClusterAdmission}, in {@code headroom-kubernetes}, follows a cluster that was read.
 * Implementations must be thread-safe.
 */
public interface AdmissionPolicy {
  /** Admits every pod as it is, and has no priority classes. */
  AdmissionPolicy NONE =
      new AdmissionPolicy() {
        @Override
        public List<String> priorityClasses() {
          return List.of();
        }

        @Override
        public Pod admit(Pod original, Pod changed, Consumer<String> refused) {
          return changed;
        }
      };

  /** Returns the names of the priority classes that a workload may be given, lowest first. */
  List<String> priorityClasses();

  /**
   * Returns a pod as it would be stored, with its defaults and the priority of its class.
   *
   * @param original the pod as it was admitted before the change
   * @param refused told each reason for which the pod would not be created
   */
  Pod admit(Pod original, Pod changed, Consumer<String> refused);
}
