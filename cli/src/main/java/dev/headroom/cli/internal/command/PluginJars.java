package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.predicates.PluginFactory;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Finds plugins' factories in jars, and on the class path. */
final class PluginJars {
  private static final String SERVICE = "META-INF/services/" + PluginFactory.class.getName();

  private PluginJars() {}

  /** The jars share one class loader, so that some can be the libraries of others. */
  static List<PluginFactory> factories(List<Path> paths) {
    List<URL> urls = new ArrayList<>();
    boolean provided = paths.isEmpty();
    for (Path jar : paths.stream().flatMap(path -> jars(path).stream()).toList()) {
      try (JarFile file = new JarFile(jar.toFile())) {
        provided |= file.getEntry(SERVICE) != null;
        urls.add(jar.toUri().toURL());
      } catch (IOException e) {
        throw new UsageException("--plugins: " + jar + " is not a jar: " + e.getMessage());
      }
    }
    if (!provided) {
      throw new UsageException("--plugins: none of the jars in " + paths + " has " + SERVICE);
    }
    // It stays open, as a plugin may load a class for as long as the process runs.
    ClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), PluginJars.class.getClassLoader());
    try {
      return ServiceLoader.load(PluginFactory.class, loader).stream()
          .map(ServiceLoader.Provider::get)
          .toList();
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new UsageException(
          "--plugins: cannot load a factory from "
              + paths
              + ": "
              + e.getMessage()
              + (e.getCause() == null ? "" : ": " + e.getCause()));
    }
  }

  private static List<Path> jars(Path path) {
    if (path.toString().isEmpty() || !Files.exists(path)) {
      throw new UsageException("--plugins: '" + path + "': no such file or folder");
    }
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> files = Files.list(path)) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    } catch (IOException e) {
      throw new UsageException("--plugins: cannot list " + path + ": " + e);
    }
  }
}
