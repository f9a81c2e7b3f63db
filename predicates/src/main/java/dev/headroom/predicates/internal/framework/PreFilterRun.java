package dev.headroom.predicates.internal.framework;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.predicates.Refusal;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.NodeConstraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the plugins' PreFilters decide about one pod, in their order, until one refuses it. */
final class PreFilterRun implements IncrementalPlugin.Decision {
  private record Among(Set<String> names) implements Predicate<Node> {
    @Override
    public boolean test(Node node) {
      return names.contains(node.name());
    }
  }

  final List<Constraint> constraints = new ArrayList<>(8);
  final List<Profile.Step> owners = new ArrayList<>(8);
  @Nullable Refusal podRefusal;
  boolean readsAnything;

  private final List<Profile.Step> steps;
  private Profile.@Nullable Step step;
  private boolean stepReadsAnything;
  private Set<String> names = Set.of();
  private List<Profile.Step> narrowers = List.of();
  private boolean namesLast = true;

  PreFilterRun(List<Profile.Step> steps, Pod pod, Indexes cluster) {
    this.steps = steps;
    for (int i = 0; i < steps.size() && podRefusal == null; i++) {
      step = steps.get(i);
      stepReadsAnything = false;
      step.plugin().preFilter(pod, cluster, this);
    }
    if (podRefusal == null && !narrowers.isEmpty()) {
      confine(narrowers.get(0), unsatisfied());
    }
  }

  /** Restores the profile's order: among the owners, one that has named nodes comes first. */
  List<Profile.Step> inOrder(Collection<Profile.Step> some) {
    return steps.stream().filter(some::contains).toList();
  }

  @Override
  public void require(Constraint constraint) {
    if (requireNonNull(step).weight() > 0 && podRefusal == null) {
      constraints.add(constraint);
      owners.add(step);
    }
  }

  @Override
  public void readsAnything() {
    stepReadsAnything = true;
    readsAnything = true;
  }

  @Override
  public boolean passesSoFar(NodeState node) {
    return (narrowers.isEmpty() || names.contains(node.name()))
        && constraints.stream().allMatch(each -> each.accepts(node));
  }

  @Override
  public void onlyOn(Set<String> nodeNames) {
    Set<String> left = new HashSet<>(nodeNames);
    left.retainAll(narrowers.isEmpty() ? nodeNames : names);
    names = left;
    namesLast &= !stepReadsAnything;
    narrowers = Stream.concat(narrowers.stream(), Stream.of(requireNonNull(step))).toList();
    if (names.isEmpty()) {
      refuse(
          narrowers.size() == 1
              ? "node(s) didn't satisfy plugin " + step.plugin().name()
              : unsatisfied() + " simultaneously");
    }
  }

  private String unsatisfied() {
    return narrowers.stream()
        .map(each -> each.plugin().name())
        .sorted()
        .collect(Collectors.joining(" ", "node(s) didn't satisfy plugin(s) [", "]"));
  }

  @Override
  public void refuse(String reason) {
    podRefusal = new Refusal(requireNonNull(step).plugin().name(), List.of(reason));
    constraints.clear();
    owners.clear();
    names = Set.of();
    namesLast &= !stepReadsAnything;
    confine(step, reason);
  }

  private void confine(Profile.Step owner, String reason) {
    Among among = new Among(names);
    owners.add(0, owner);
    constraints.add(
        0,
        namesLast
            ? new NodeConstraint(among, reason)
            : new Constraint(Reads.ANYTHING, reason) {
              @Override
              public boolean accepts(NodeState node) {
                return among.test(node.node());
              }
            });
  }
}
