package dev.headroom.devices.internal.selectors;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.values.CelByteString;
import dev.cel.runtime.CelEvaluationListener;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Stops one evaluation at a limit. Each step costs 1, and the size of any string or collection that
 * it has built, so no function is ever given a large argument.
 */
final class CostMeter implements CelEvaluationListener {
  static final int LIMIT = 10_000;

  /** A repeat count, with the bracket before it if it repeats a group. */
  private static final Pattern REPEAT = Pattern.compile("(\\)?)\\{(?:\\d*,)?(\\d{1,9}),?}");

  private final Set<Long> patternIds;
  private long spent;

  /** Takes the ids of the expressions whose values are compiled as regular expressions. */
  CostMeter(Set<Long> patternIds) {
    this.patternIds = patternIds;
  }

  boolean isSpent() {
    return spent > LIMIT;
  }

  @Override
  public void callback(CelExpr step, Object value) {
    spent++;
    if (value instanceof String pattern && patternIds.contains(step.id())) {
      spent += ofPattern(pattern);
    }
    switch (step.getKind()) {
      case CALL, LIST, MAP -> charge(value);
      default -> {}
    }
    if (isSpent()) {
      throw new IllegalStateException("cost limit");
    }
  }

  private void charge(@Nullable Object value) {
    if (value instanceof String text) {
      spent += text.length();
    } else if (value instanceof CelByteString bytes) {
      spent += bytes.size();
    } else if (value instanceof Optional<?> optional) {
      charge(optional.orElse(null));
    } else if (value instanceof Map<?, ?> map) {
      charge(map.keySet());
      charge(map.values());
    } else if (value instanceof Collection<?> items) {
      for (Iterator<?> each = items.iterator(); each.hasNext() && !isSpent(); spent++) {
        charge(each.next());
      }
    }
  }

  /** Goes by a pattern's size with its repeats written out, which is how RE2 compiles them. */
  static long ofPattern(String pattern) {
    double size = pattern.length();
    double factor = 1;
    for (Matcher repeat = REPEAT.matcher(pattern); repeat.find(); ) {
      int times = Math.max(1, Integer.parseInt(repeat.group(2)));
      size += times;
      factor *= repeat.group(1).isEmpty() ? 1 : times;
    }
    return (long) Math.min(size * factor / 4, Integer.MAX_VALUE);
  }
}
