package dev.headroom.kubernetes;

import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.KindSink;
import dev.headroom.kubernetes.internal.decode.ProfileDecoder;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PredicateChecker;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@code KubeSchedulerConfiguration}, read. Immutable.
 *
 * @param checker runs its profiles, each for the pods that name its scheduler
 * @param warnings what it asks for that is not simulated, such as unknown plugins and extenders
 */
public record SchedulerConfiguration(PredicateChecker checker, List<String> warnings) {
  /** Copies the list. */
  public SchedulerConfiguration {
    warnings = List.copyOf(warnings);
  }

  /**
   * Reads a configuration, alone or inside a ConfigMap. Thread-safe; O(size of the input).
   *
   * @param clock tells load-aware scheduling whether metrics have expired
   * @param ownPlugins plugins of your own, which run wherever the configuration enables their names
   * @throws InvalidInputException if the input is wrong, or does not hold exactly one configuration
   */
  public static SchedulerConfiguration read(
      Input input, InstantSource clock, Plugin... ownPlugins) {
    Warnings warnings = new Warnings();
    List<PredicateChecker> found = new ArrayList<>();
    ProfileDecoder decoder = new ProfileDecoder(clock, List.of(ownPlugins));
    Kind configuration = ProfileDecoder.KIND;
    KindSink alone =
        new KindSink(List.of(configuration), (kind, object) -> found.add(decoder.checker(object)));
    KindSink anywhere =
        new KindSink(
            List.of(configuration, Kind.of("v1", "ConfigMap", "", "data", (object, into) -> {})),
            (kind, object) -> {
              if (kind.equals(configuration)) {
                found.add(decoder.checker(object));
              } else {
                Input.read(embedded(input, object), alone, "", warnings);
              }
            });
    Input.read(List.of(input), anywhere, "", warnings);
    if (found.size() != 1) {
      throw new InvalidInputException(
          input + ": expected one " + configuration.name() + ", but found " + found.size());
    }
    return new SchedulerConfiguration(found.get(0), warnings.drain());
  }

  private static List<Input> embedded(Input input, Value configMap) {
    return configMap.get("data").fields().stream()
        .filter(entry -> entry.text().contains(ProfileDecoder.KIND.name()))
        .map(entry -> Input.ofText(input + ", entry " + entry.key(), entry.text()))
        .toList();
  }
}
