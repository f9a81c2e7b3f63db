package dev.headroom.core;

import java.util.List;

/**
 * A mark on a node that keeps away the pods that do not tolerate it.
 *
 * @param value empty if the taint has none
 */
public record Taint(String key, String value, Effect effect) {
  /** What a cordoned node counts as having. */
  public static final Taint UNSCHEDULABLE = noSchedule("node.kubernetes.io/unschedulable", "");

  /** What a taint does to pods that do not tolerate it. */
  public enum Effect {
    NO_SCHEDULE,
    PREFER_NO_SCHEDULE,
    NO_EXECUTE
  }

  /** Returns a {@code NoSchedule} taint. */
  public static Taint noSchedule(String key, String value) {
    return new Taint(key, value, Effect.NO_SCHEDULE);
  }

  /** Returns whether any of the tolerations covers this taint. O(tolerations). */
  public boolean isToleratedBy(List<Toleration> tolerations) {
    for (int i = 0; i < tolerations.size(); i++) {
      if (tolerations.get(i).tolerates(this)) {
        return true;
      }
    }
    return false;
  }
}
