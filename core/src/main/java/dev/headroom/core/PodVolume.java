package dev.headroom.core;

import java.util.Collections;
import java.util.List;

/** A volume that bears on where a pod can run. Secrets, config maps and tokens do not. */
public sealed interface PodVolume {
  /** A claim in the pod's namespace, which all pods with this spec share. */
  record Claim(String claimName) implements PodVolume {}

  /**
   * A claim that each pod has to itself. Where the cluster lacks it, it is taken as newly made from
   * the template.
   *
   * @param name the volume's name
   * @param ephemeral true for an ephemeral volume, false for a StatefulSet's claim template
   * @param renewed whether a claim of that name in the cluster is the ephemeral one of a pod that
   *     this one replaces, and so goes with that pod
   */
  record OwnClaim(String name, ClaimSpec template, boolean ephemeral, boolean renewed)
      implements PodVolume {
    /** Makes the claim of a pod that replaces no other. */
    public OwnClaim(String name, ClaimSpec template, boolean ephemeral) {
      this(name, template, ephemeral, false);
    }

    /** Returns the name that Kubernetes gives this claim for a pod. */
    public String claimName(String podName) {
      return ephemeral ? podName + "-" + name : name + "-" + podName;
    }
  }

  /**
   * A disk named in the pod itself, through one of the volume types that predate CSI.
   *
   * @param type the field that declares it, such as {@code gcePersistentDisk} or {@code rbd}
   * @param id what identifies the disk within its type; for RBD, {@code pool/image}
   * @param monitors RBD's monitors; otherwise empty
   * @param driver the CSI driver whose attachment limit it counts against, or empty
   */
  record Disk(String type, String id, List<String> monitors, boolean readOnly, String driver)
      implements PodVolume {
    /** Copies the list. */
    public Disk {
      monitors = List.copyOf(monitors);
    }

    /** Returns whether two pods on one node cannot mount the two. */
    public boolean conflictsWith(Disk other) {
      if (!type.equals(other.type) || !id.equals(other.id)) {
        return false;
      }
      boolean written = !readOnly || !other.readOnly;
      return switch (type) {
        case "awsElasticBlockStore" -> true;
        case "gcePersistentDisk", "iscsi" -> written;
        case "rbd" -> written && !Collections.disjoint(monitors, other.monitors);
        default -> false;
      };
    }
  }
}
