package dev.headroom.estimator.scaleup.internal.expansion;

import dev.headroom.estimator.scaleup.Expander;
import dev.headroom.estimator.scaleup.ExpansionOption;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Picks one of a round's options, and says why each of the others lost. */
public final class ExpanderChain {
  /** The last word when all expanders tie: nothing should be bought larger than it need be. */
  private static final Expander SMALLEST =
      Expander.of("smallest nodes in all", option -> OptionScores.worth(option.allocatable()));

  private static final double TIE = 1e-9;

  private final List<Expander> expanders;

  public ExpanderChain(List<Expander> expanders) {
    this.expanders = Stream.concat(expanders.stream(), Stream.of(SMALLEST)).toList();
  }

  /**
   * Returns the best of some options, of which there must be one.
   *
   * @param reasons receives the reason for each loser, by its group's name
   */
  ExpansionOption choose(List<ExpansionOption> options, Map<String, String> reasons) {
    List<ExpansionOption> left = options;
    for (int i = 0; i < expanders.size() && left.size() > 1; i++) {
      left = keepBest(expanders.get(i), left, reasons);
    }
    ExpansionOption chosen = left.get(0);
    for (ExpansionOption equal : left.subList(1, left.size())) {
      reasons.put(equal.group().name(), "no better than " + chosen.group().name());
    }
    return chosen;
  }

  private static List<ExpansionOption> keepBest(
      Expander expander, List<ExpansionOption> options, Map<String, String> reasons) {
    double[] penalties = options.stream().mapToDouble(expander::penalty).toArray();
    int best = 0;
    for (int i = 0; i < penalties.length; i++) {
      if (Double.isNaN(penalties[i])) {
        throw new IllegalStateException(
            "the expander " + expander.name() + " gave NaN for " + options.get(i).group());
      }
      best = penalties[i] < penalties[best] ? i : best;
    }
    List<ExpansionOption> kept = new ArrayList<>();
    String against = " against " + figure(penalties[best]) + " for " + options.get(best).group();
    for (int i = 0; i < penalties.length; i++) {
      if (penalties[i] == penalties[best]
          || penalties[i] < penalties[best] + TIE * Math.abs(penalties[best])) {
        kept.add(options.get(i));
      } else {
        reasons.put(
            options.get(i).group().name(), expander.name() + ": " + figure(penalties[i]) + against);
      }
    }
    return kept;
  }

  private static String figure(double penalty) {
    return Double.isInfinite(penalty)
        ? "none"
        : BigDecimal.valueOf(penalty)
            .round(new MathContext(6))
            .stripTrailingZeros()
            .toPlainString();
  }
}
