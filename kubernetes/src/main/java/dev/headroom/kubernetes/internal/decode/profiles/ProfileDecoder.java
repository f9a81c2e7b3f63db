package dev.headroom.kubernetes.internal.decode.profiles;

import dev.headroom.core.PodSpec;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.PluginField;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.predicates.LoadAwareArgs;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PluginFactory;
import dev.headroom.predicates.PredicateChecker;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decodes the profiles of a KubeSchedulerConfiguration. */
public final class ProfileDecoder {
  private static final String SET = "!{enabled!{name weight} disabled!{name -weight}} ";

  public static final Kind KIND =
      Kind.of(
          "kubescheduler.config.k8s.io/v1",
          "KubeSchedulerConfiguration",
          "",
          "percentageOfNodesToScore extenders"
              + " profiles!{schedulerName percentageOfNodesToScore plugins!{"
              + String.join(SET, PluginSets.POINTS)
              + (SET + "} pluginConfig!{name args}}"),
          (object, into) -> {});

  private final InstantSource clock;
  private final List<Plugin> ownPlugins;
  private final List<PluginFactory> factories;

  public ProfileDecoder(
      InstantSource clock, List<Plugin> ownPlugins, List<PluginFactory> factories) {
    this.factories = factories;
    this.clock = clock;
    this.ownPlugins = ownPlugins;
  }

  public PredicateChecker checker(Value configuration) {
    warnOfSampling(configuration);
    List<String> ignored = ignoredByExtenders(configuration);
    List<Value> profiles = configuration.get("profiles").list();
    Map<String, PredicateChecker.Builder> byName = new LinkedHashMap<>();
    for (Value profile : profiles) {
      Value name = profile.get("schedulerName");
      String text = (profiles.size() > 1 ? name.required() : name).text(PodSpec.DEFAULT_SCHEDULER);
      if (byName.put(text, profile(profile, ignored)) != null) {
        throw name.error("there is already a profile for " + text);
      }
    }
    PredicateChecker.Builder main = byName.remove(PodSpec.DEFAULT_SCHEDULER);
    if (main == null) {
      main = PredicateChecker.builder().ignoredResources(profiles.isEmpty() ? ignored : List.of());
      if (!profiles.isEmpty()) {
        configuration
            .get("profiles")
            .warn(
                "only pods whose schedulerName is "
                    + String.join(" or ", byName.keySet())
                    + " follow this configuration; the others get the default plugins");
      }
    }
    for (Map.Entry<String, PredicateChecker.Builder> other : byName.entrySet()) {
      main.profile(other.getKey(), other.getValue().build());
    }
    return main.build();
  }

  private static void warnOfSampling(Value holder) {
    Value percentage = holder.get("percentageOfNodesToScore");
    if (percentage.integer(0, 0, 100) % 100 != 0) {
      percentage.warn("is not simulated; every feasible node is scored");
    }
  }

  private static List<String> ignoredByExtenders(Value configuration) {
    List<String> ignored = new ArrayList<>();
    for (Value extender : configuration.get("extenders").list()) {
      extender.unsimulated(
          "extenders are not simulated, so this one may refuse or prefer other nodes");
      for (Value resource : extender.get("managedResources").list()) {
        if (resource.get("ignoredByScheduler").bool()) {
          ignored.add(resource.get("name").required().text());
        }
      }
    }
    return ignored;
  }

  private PredicateChecker.Builder profile(Value profile, List<String> ignoredByExtenders) {
    warnOfSampling(profile);
    PredicateChecker.Builder builder = PredicateChecker.builder();
    PluginSets sets = new PluginSets(profile.get("plugins"), builder);
    builder.loadAware(LoadAwareArgs.builder(clock).build());
    Set<String> builtIn = sets.known();
    ownPlugins.forEach(builder::plugin);
    for (PluginFactory factory : factories) {
      Value entry = sets.enabling(factory.name());
      if (entry != null) {
        if (sets.known().contains(factory.name())) {
          throw entry.error(
              "there are two plugins named "
                  + factory.name()
                  + "; is one given twice, or built in?");
        }
        Plugin plugin = create(factory, profile, entry);
        entry.check(() -> builder.plugin(plugin));
      }
    }
    sets.warnOfUnfiltered(builtIn);
    Set<String> configured = new HashSet<>();
    for (Value entry : profile.get("pluginConfig").list()) {
      Value name = entry.get("name").required();
      if (!configured.add(name.text())) {
        throw name.error(name.text() + " has arguments twice");
      }
      sets.warnIfIdle(name, factories.stream().anyMatch(each -> name.text().equals(each.name())));
      ArgsDecoder.decode(name.text(), entry.get("args"), clock, builder);
    }
    if (!ignoredByExtenders.isEmpty()) {
      builder.ignoredResources(ignoredByExtenders);
    }
    sets.apply();
    return builder;
  }

  private static Plugin create(PluginFactory factory, Value profile, Value entry) {
    Value args =
        profile.get("pluginConfig").list().stream()
            .filter(each -> each.get("name").text().equals(factory.name()))
            .findFirst()
            .orElse(entry)
            .get("args");
    Set<String> asked = new LinkedHashSet<>();
    String code = "the factory of " + factory.name();
    Plugin plugin = PluginField.decode(args, asked::add, code, factory::create);
    if (!factory.name().equals(plugin.name())) {
      throw entry.error(code + " made a plugin named " + plugin.name());
    }
    ArgsDecoder.expectOnly(args, asked.toArray(String[]::new));
    return plugin;
  }
}
