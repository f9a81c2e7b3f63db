package dev.headroom.estimator.fleet;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What one cluster's estimators said.
 *
 * @param answers the valid answers, by estimator; {@value #SUMMARY} is always among them
 * @param errors why each of the others gave none
 */
public record Availability(
    String cluster, Map<String, Integer> answers, Map<String, String> errors) {
  /** The name of the general estimator. */
  public static final String SUMMARY = "summary";

  /** The name of the accurate estimator. */
  public static final String ACCURATE = "accurate";

  /** Copies the maps, keeping their order. */
  public Availability {
    answers = Collections.unmodifiableMap(new LinkedHashMap<>(answers));
    errors = Collections.unmodifiableMap(new LinkedHashMap<>(errors));
  }

  /** Returns the counts by cluster, in order, as a {@link Divider} takes them. */
  public static Map<String, Integer> counts(List<Availability> clusters) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    clusters.forEach(each -> counts.put(each.cluster(), each.count()));
    return counts;
  }

  /** Returns the lowest valid answer. */
  public int count() {
    return Collections.min(answers.values());
  }

  /** Returns {@value #ACCURATE} if that estimator answered, and otherwise {@value #SUMMARY}. */
  public String source() {
    return answers.containsKey(ACCURATE) ? ACCURATE : SUMMARY;
  }

  /**
   * Returns the estimator that gave the {@link #count}; {@value #ACCURATE} if it is among several.
   */
  public String limitedBy() {
    return Stream.concat(Stream.of(ACCURATE), answers.keySet().stream())
        .filter(name -> answers.getOrDefault(name, -1) == count())
        .findFirst()
        .orElseThrow();
  }
}
