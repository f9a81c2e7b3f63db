package dev.headroom.estimator.fleet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Webster's apportionment: each seat goes to the highest {@code weight / (2 × seats + 1)}.
 *
 * <p>Handing seats out one by one would take two billion steps for the largest count. This bisects
 * for the quotient that wins the last seat instead, so it costs O(64 × parties) for any count.
 */
final class Webster {
  /** A cluster that starts with {@code least} seats and takes no more than {@code most}. */
  record Party(String name, double weight, long least, long most) {
    /** A party without weight wins nothing. */
    long reach() {
      return weight > 0 ? most : least;
    }

    private double quotient(long seats) {
      return weight / (2 * seats + 1);
    }

    /** Returns the seats held once every quotient above the bar has won. */
    private long seatsAbove(double bar) {
      long seats = Math.max(least, Math.min(reach(), (long) (weight / bar / 2)));
      while (seats > least && quotient(seats - 1) <= bar) {
        seats--;
      }
      while (seats < reach() && quotient(seats) > bar) {
        seats++;
      }
      return seats;
    }
  }

  private Webster() {}

  /** Returns each party's seats. The total must lie within what the parties hold and can reach. */
  static Map<String, Integer> apportion(int total, List<Party> parties, Comparator<String> names) {
    double bar = lowestBar(total, parties);
    Map<String, Integer> seats = new HashMap<>();
    List<Party> tied = new ArrayList<>();
    int left = total;
    for (Party party : parties) {
      int won = (int) party.seatsAbove(bar);
      seats.put(party.name(), won);
      left -= won;
      if (won < party.reach() && party.quotient(won) == bar) {
        tied.add(party);
      }
    }
    tied.sort(
        Comparator.comparingLong((Party party) -> party.seatsAbove(bar))
            .thenComparing(Party::name, names));
    for (Party party : tied.subList(0, left)) {
      seats.merge(party.name(), 1, Integer::sum);
    }
    return seats;
  }

  /** Doubles that are not negative are ordered as their bits are. */
  private static double lowestBar(int total, List<Party> parties) {
    long low = 0;
    long high = Double.doubleToLongBits(Double.MAX_VALUE);
    while (low < high) {
      long middle = (low + high) >>> 1;
      long seats = 0;
      for (Party party : parties) {
        seats += party.seatsAbove(Double.longBitsToDouble(middle));
      }
      if (seats <= total) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return Double.longBitsToDouble(low);
  }
}
