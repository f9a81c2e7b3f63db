package dev.headroom.predicates.internal.framework;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.predicates.Reasons;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RefusalTallyTest {
  private static final String TAINT = "taint";

  @Property(seed = "1")
  void countsAndTheBindingReasonsEqualThoseOfAListForEachNode(@ForAll long seed) {
    Random random = new Random(seed);
    List<List<String>> byNode =
        Stream.<List<String>>generate(ArrayList::new).limit(random.nextInt(1, 6)).toList();
    BitSet all = new BitSet();
    all.set(0, byNode.size());
    RefusalTally tally = new RefusalTally(all);
    for (String reason : List.of(TAINT, "cpu", "memory", "port", "volume")) {
      BitSet refused = new BitSet();
      for (int slot = 0; slot < byNode.size(); slot++) {
        if (random.nextInt(3) > 0 || (reason.equals("volume") && byNode.get(slot).isEmpty())) {
          refused.set(slot);
          byNode.get(slot).add(reason);
        }
      }
      tally.add(refused, List.of(reason));
      tally.endOf(reading(reason.equals(TAINT) ? Reads.NODE : Reads.ROOM));
    }

    Reasons reasons = tally.toReasons(List.of());

    Map<String, Integer> first = new HashMap<>();
    byNode.forEach(own -> first.merge(own.get(0), 1, Integer::sum));
    assertThat(reasons.onNodes()).isEqualTo(first);
    List<List<String>> suited = byNode.stream().filter(own -> !own.contains(TAINT)).toList();
    List<List<String>> candidates = suited.isEmpty() ? byNode : suited;
    List<String> binding = reasons.binding();
    assertThat(candidates).contains(binding).noneMatch(own -> own.size() < binding.size());
    assertThat(candidates)
        .filteredOn(own -> own.size() == 1)
        .noneMatch(
            own -> Collections.frequency(byNode, own) > Collections.frequency(byNode, binding));
  }

  private static Constraint reading(Reads reads) {
    return new Constraint(reads) {
      @Override
      public boolean accepts(NodeState node) {
        throw new UnsupportedOperationException();
      }
    };
  }
}
