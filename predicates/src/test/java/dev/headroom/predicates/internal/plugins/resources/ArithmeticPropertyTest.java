package dev.headroom.predicates.internal.plugins.resources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.predicates.internal.contract.Amounts;
import java.math.BigInteger;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ArithmeticPropertyTest {
  /** Positive numbers of every length, and those around each power of two. */
  @Provide
  Arbitrary<Long> amounts() {
    Arbitrary<Integer> shifts = Arbitraries.integers().between(0, Long.SIZE - 2);
    return Arbitraries.oneOf(
            Combinators.combine(Arbitraries.longs(), shifts)
                .as((bits, shift) -> ((bits * 0x9E3779B97F4A7C15L) >>> 1) >> shift),
            Combinators.combine(Arbitraries.integers().between(0, 2), shifts)
                .as((past, shift) -> (Long.MAX_VALUE >> shift) + past))
        .filter(amount -> amount > 0);
  }

  @Property(seed = "1", tries = 5000)
  void aDivisorDivides(@ForAll("amounts") long free, @ForAll("amounts") long amount) {
    long multiple = free - free % amount;
    for (long dividend : new long[] {free, multiple, multiple - 1, -free, Long.MAX_VALUE}) {
      assertThat(Divisor.of(amount).quotient(dividend)).isEqualTo(Math.max(0, dividend / amount));
    }
  }

  @Property(seed = "1")
  void sumsAndProductsStopAtTheLargestLong(
      @ForAll("amounts") long one, @ForAll("amounts") long other) {
    BigInteger most = BigInteger.valueOf(Long.MAX_VALUE);
    BigInteger exact = BigInteger.valueOf(one);
    assertThat(Amounts.sum(one, other))
        .isEqualTo(exact.add(BigInteger.valueOf(other)).min(most).longValue());
    assertThat(Amounts.product(one, other))
        .isEqualTo(exact.multiply(BigInteger.valueOf(other)).min(most).longValue());
  }
}
