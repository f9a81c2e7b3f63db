package dev.headroom.predicates;

import dev.headroom.core.Field;

/**
 * Makes a plugin for each profile of a scheduler configuration that enables its name. The command
 * line finds factories by {@link java.util.ServiceLoader}. Thread-safe.
 */
public interface PluginFactory {
  /** Returns the name in the configuration, which its plugins must have too. */
  String name();

  /**
   * Returns a plugin.
   *
   * @param args those of its {@code pluginConfig} entry, which may be absent. Any of their keys
   *     that it does not get is reported as not simulated
   */
  Plugin create(Field args);
}
