package dev.headroom.kubernetes;

import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.KindSink;
import dev.headroom.kubernetes.internal.decode.profiles.ProfileDecoder;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PluginFactory;
import dev.headroom.predicates.PredicateChecker;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@code KubeSchedulerConfiguration}, read. Immutable.
 *
 * @param checker runs its profiles, each for the pods that name its scheduler
 * @param warnings what it asks for that is not simulated, such as unknown plugins and extenders
 * @param unsimulated those of the warnings by which the real scheduler may refuse more pods
 */
public record SchedulerConfiguration(
    PredicateChecker checker, List<String> warnings, List<String> unsimulated) {
  /** Copies the lists. */
  public SchedulerConfiguration {
    warnings = List.copyOf(warnings);
    unsimulated = List.copyOf(unsimulated);
  }

  /** Makes one whose warnings do not bear on what fits. */
  public SchedulerConfiguration(PredicateChecker checker, List<String> warnings) {
    this(checker, warnings, List.of());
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
    return read(input, clock, List.of(ownPlugins), List.of());
  }

  /**
   * Reads a configuration, and makes each plugin that it enables from the factory of that name and
   * its arguments. A {@link java.util.ServiceLoader} of factories can be given as it is.
   *
   * @throws InvalidInputException also if a factory fails, or two have an enabled name
   */
  public static SchedulerConfiguration read(
      Input input, InstantSource clock, Iterable<? extends PluginFactory> factories) {
    List<PluginFactory> all = new ArrayList<>();
    factories.forEach(all::add);
    return read(input, clock, List.of(), all);
  }

  private static SchedulerConfiguration read(
      Input input, InstantSource clock, List<Plugin> ownPlugins, List<PluginFactory> factories) {
    Warnings warnings = Warnings.strict();
    List<PredicateChecker> found = new ArrayList<>();
    ProfileDecoder decoder = new ProfileDecoder(clock, ownPlugins, factories);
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
    return new SchedulerConfiguration(found.get(0), warnings.drain(), warnings.unsimulated());
  }

  private static List<Input> embedded(Input input, Value configMap) {
    return configMap.get("data").fields().stream()
        .filter(entry -> entry.text().contains(ProfileDecoder.KIND.name()))
        .map(entry -> Input.ofText(input + ", entry " + entry.key(), entry.text()))
        .toList();
  }
}
