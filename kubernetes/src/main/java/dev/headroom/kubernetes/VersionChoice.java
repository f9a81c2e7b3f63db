package dev.headroom.kubernetes;

import dev.headroom.core.Features;
import dev.headroom.kubernetes.internal.collect.Detection;
import dev.headroom.kubernetes.internal.collect.GateNames;
import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.collect.PluginKinds;
import dev.headroom.kubernetes.internal.syntax.Versions;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.internal.contract.Kept;
import dev.headroom.predicates.internal.framework.Profile;
import java.util.Map;

/**
 * Whose scheduler to follow, as far as the caller says: its version, gates and plugins. The reader
 * makes the cluster's {@link Features} of it. Where no version is chosen, that is the live server's
 * or the dump's, else the newest kubelet's, else 1.34. Immutable.
 *
 * <pre>{@code
 * VersionChoice choice = VersionChoice.of("1.36").withGates(Map.of("VolumeLimitScaling", true));
 * Cluster cluster = KubernetesReader.readCluster(inputs, choice);
 * }</pre>
 */
public final class VersionChoice {
  /** The cluster's own version, with its default gates. */
  public static final VersionChoice DETECTED = new VersionChoice(0, Map.of(), Kept.NOTHING);

  private final int minor;
  private final Map<String, Boolean> gates;
  private final Kept kept;

  private VersionChoice(int minor, Map<String, Boolean> gates, Kept kept) {
    this.kept = kept;
    this.minor = minor;
    this.gates = Map.copyOf(gates);
    if (minor > 0) {
      new Features(minor, gates);
    }
  }

  /**
   * Chooses a version, such as {@code 1.36} or {@code v1.36.2}.
   *
   * @throws IllegalArgumentException if it is no version, or one that is not simulated
   */
  public static VersionChoice of(String version) {
    int minor = Versions.minor(version);
    if (minor == 0) {
      throw new IllegalArgumentException("'" + version + "' is not a version such as 1.36");
    }
    return new VersionChoice(minor, Map.of(), Kept.NOTHING);
  }

  /**
   * Returns a copy with these gates in place of its own.
   *
   * @throws IllegalArgumentException if Kubernetes has no such gate, or the chosen version has
   *     locked it to the other value
   */
  public VersionChoice withGates(Map<String, Boolean> set) {
    set.keySet().forEach(GateNames::require);
    return new VersionChoice(minor, set, kept);
  }

  /**
   * Returns a copy with which files, lists, dumps and the watch keep the annotations and custom
   * kinds that a checker's plugins ask for. Workloads and node groups that are read for the
   * resulting cluster keep them too.
   *
   * @throws IllegalArgumentException if a plugin's kind has the name of another that is read
   */
  public VersionChoice withPluginsOf(PredicateChecker checker) {
    Kept wanted = Profile.of(checker).kept();
    // A clash should fail here, and not in the middle of a reading.
    PluginKinds.added(Kinds.ALL, wanted);
    return new VersionChoice(minor, gates, wanted);
  }

  Kept kept() {
    return kept;
  }

  Detection detection() {
    return new Detection(minor, gates, kept);
  }
}
