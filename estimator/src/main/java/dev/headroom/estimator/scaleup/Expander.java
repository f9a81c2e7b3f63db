package dev.headroom.estimator.scaleup;

import dev.headroom.core.NodeGroup;
import dev.headroom.estimator.scaleup.internal.expansion.OptionScores;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Ranks the node groups that could take pending pods. In a chain, each expander decides among the
 * options that tied under those before it. Implementations are called on the planner's thread.
 */
public interface Expander {
  /** Prefers the option that leaves the smallest share of its nodes' resources idle. */
  Expander LEAST_WASTE = of("least-waste", OptionScores::waste);

  /** Prefers the option that places the most pods. */
  Expander MOST_PODS = of("most-pods", option -> -option.pods());

  /** Prefers the option that adds the fewest nodes. */
  Expander LEAST_NODES = of("least-nodes", ExpansionOption::newNodes);

  /** Prefers the option that costs least for what it places; options with no price come last. */
  Expander PRICE = of("price", OptionScores::priceForWork);

  /** Prefers the group with the highest {@link NodeGroup#priority}. */
  Expander PRIORITY = of("priority", option -> -(double) option.group().priority());

  /** Returns the name that reports give. */
  String name();

  /** Returns how bad an option is: the lowest penalty wins. Never NaN. */
  double penalty(ExpansionOption option);

  /** Returns an expander from a name and a {@link #penalty}. */
  static Expander of(String name, ToDoubleFunction<ExpansionOption> penalty) {
    return new Expander() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public double penalty(ExpansionOption option) {
        return penalty.applyAsDouble(option);
      }

      @Override
      public String toString() {
        return name;
      }
    };
  }

  /**
   * Returns the built-in expander with a name.
   *
   * @throws IllegalArgumentException if there is none
   */
  static Expander named(String name) {
    List<Expander> all = List.of(LEAST_WASTE, MOST_PODS, LEAST_NODES, PRICE, PRIORITY);
    return all.stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "no expander is named " + name + "; use one of " + all));
  }
}
