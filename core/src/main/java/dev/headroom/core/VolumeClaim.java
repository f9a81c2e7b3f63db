package dev.headroom.core;

/**
 * A PersistentVolumeClaim.
 *
 * @param volumeName the volume that it names, or empty
 * @param selectedNode the node for which its volume is being provisioned, or empty
 */
public record VolumeClaim(
    String namespace,
    String name,
    ClaimSpec spec,
    String volumeName,
    State state,
    String selectedNode)
    implements ClusterObject {
  /** How far a claim has come. */
  public enum State {
    /** It is not in the cluster yet, so its class has still to make or find a volume for it. */
    NEW,
    /** The volume controller has not completed a binding. */
    PENDING,
    /** It names a volume, and the binding is marked as completed. */
    BOUND,
    /** Its volume is gone. */
    LOST,
    /** It is being deleted. */
    TERMINATING
  }

  /** Returns a claim that has no volume yet. */
  public static VolumeClaim pending(String namespace, String name, ClaimSpec spec) {
    return new VolumeClaim(namespace, name, spec, "", State.PENDING, "");
  }

  /** Returns a claim that is about to be created. */
  public static VolumeClaim planned(String namespace, String name, ClaimSpec spec) {
    return new VolumeClaim(namespace, name, spec, "", State.NEW, "");
  }

  /** Returns this claim as bound to a volume. */
  public VolumeClaim boundTo(String volume) {
    return new VolumeClaim(namespace, name, spec, volume, State.BOUND, "");
  }
}
