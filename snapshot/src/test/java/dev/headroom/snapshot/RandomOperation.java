package dev.headroom.snapshot;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.fixtures.RandomCluster;
import java.util.List;
import java.util.function.Consumer;

/** Picks a change that suits a snapshot's present state, or now and then one that is a misuse. */
final class RandomOperation {
  private RandomOperation() {}

  static Consumer<ClusterSnapshot> on(ClusterSnapshot present, RandomCluster random) {
    String node =
        present.nodeCount() == 0 || random.chance(0.03)
            ? "missing"
            : random.pick(present.nodes()).name();
    List<Pod> placed = present.nodes().stream().flatMap(info -> info.pods().stream()).toList();
    Pod fresh = random.pod();
    Pod known = placed.isEmpty() ? fresh : random.pick(placed);
    Node other = random.node();
    ClusterObjects objects = random.objects();
    boolean rare = random.chance(0.1);
    return switch (random.between(0, 15)) {
      case 0, 1, 2, 3 -> snapshot -> snapshot.forceAddPod(rare ? known : fresh, node);
      case 4, 5 -> snapshot -> snapshot.removePod(known.namespace(), known.name());
      case 6 -> snapshot -> snapshot.addNode(rare ? other.named(node) : other);
      case 7 -> snapshot -> snapshot.addNode(other, rare ? List.of(fresh, known) : List.of(fresh));
      case 8 -> snapshot -> snapshot.removeNode(node);
      case 9 -> snapshot -> snapshot.updateNode(other.named(node));
      case 10, 11 -> ClusterSnapshot::fork;
      case 12 -> ClusterSnapshot::revert;
      case 13 -> ClusterSnapshot::commit;
      case 14 ->
          snapshot ->
              snapshot.nominate(
                  (rare ? known : fresh)
                      .toBuilder().status(PodStatus.PENDING.nominatedTo(node)).build());
      default -> rare ? ClusterSnapshot::clear : snapshot -> snapshot.setObjects(objects);
    };
  }
}
