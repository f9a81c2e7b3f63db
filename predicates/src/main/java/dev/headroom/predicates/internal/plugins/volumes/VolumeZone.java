package dev.headroom.predicates.internal.plugins.volumes;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Requirement;
import dev.headroom.core.VolumeClaim;
import dev.headroom.predicates.internal.contract.NodeConstraint;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.PodClaims;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Holds a pod to the zones and regions that its bound volumes are labelled with. Mirrors
 * kube-scheduler's {@code plugins/volumezone}.
 */
public final class VolumeZone extends VolumePlugin {
  private static final String REGION = "topology.kubernetes.io/region";

  /** Each topology label, with the one that stands in for it on a node. */
  private static final Map<String, String> TOPOLOGY_LABELS =
      Map.of(
          Labels.ZONE,
          Labels.ZONE,
          REGION,
          REGION,
          "failure-domain.beta.kubernetes.io/zone",
          Labels.ZONE,
          "failure-domain.beta.kubernetes.io/region",
          REGION);

  private record InZones(Set<Requirement> requirements) implements Predicate<Node> {
    @Override
    public boolean test(Node node) {
      Labels labels = node.labels();
      for (Requirement requirement : requirements) {
        String own = labels.get(requirement.key());
        if (!requirement.accepts(
            own != null
                ? own
                : labels.get(requireNonNull(TOPOLOGY_LABELS.get(requirement.key()))))) {
          // A node with no topology at all is taken to be in a cluster of one zone.
          return TOPOLOGY_LABELS.keySet().stream().noneMatch(labels::containsKey);
        }
      }
      return true;
    }
  }

  public VolumeZone() {
    super("VolumeZone");
  }

  @Override
  void preFilter(Pod pod, List<PodVolume> volumes, Indexes cluster, Decision decision) {
    Set<Requirement> requirements = new HashSet<>();
    for (PodVolume podVolume : volumes) {
      VolumeClaim claim = PodClaims.of(pod, podVolume, cluster.objects());
      // The scheduler leaves ephemeral volumes out of this check.
      if (claim != null
          && !claim.volumeName().isEmpty()
          && !(podVolume instanceof PodVolume.OwnClaim own && own.ephemeral())) {
        PersistentVolume volume =
            cluster.objects().find(PersistentVolume.class, claim.volumeName()).orElse(null);
        if (volume == null) {
          decision.refuse("persistentvolume \"" + claim.volumeName() + "\" not found");
          return;
        }
        addZones(volume, requirements);
      }
    }
    if (!requirements.isEmpty()) {
      decision.require(
          new NodeConstraint(new InZones(requirements), "node(s) had no available volume zone"));
    }
  }

  private static void addZones(PersistentVolume volume, Set<Requirement> requirements) {
    for (String key : TOPOLOGY_LABELS.keySet()) {
      List<String> zones =
          Arrays.stream(volume.labels().getOrDefault(key, "").split("__", -1))
              .map(String::trim)
              .toList();
      if (!zones.contains("")) {
        requirements.add(new Requirement(key, Requirement.Operator.IN, zones));
      }
    }
  }
}
