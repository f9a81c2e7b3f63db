package dev.headroom.kubernetes;

import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a cluster as kubectl does. Left alone, fabric8 would fall back from an unknown context to
 * the current one, and from no configuration to a guessed address; both are refused here.
 */
final class Kubeconfigs {
  private static final int RETRIES = 3;

  private Kubeconfigs() {}

  static Config load(@Nullable Path kubeconfig, @Nullable String context) {
    if (kubeconfig != null && !Files.exists(kubeconfig)) {
      throw new InvalidInputException(kubeconfig + ": no such kubeconfig");
    }
    List<String> files =
        kubeconfig != null
            ? List.of(kubeconfig.toString())
            : Config.getKubeconfigFilenames().stream().filter(Kubeconfigs::hasContent).toList();
    if (files.isEmpty() && (context != null || System.getenv("KUBERNETES_SERVICE_HOST") == null)) {
      throw new InvalidInputException(
          "found no kubeconfig and no in-cluster account; name a kubeconfig, or a file with the"
              + " cluster's state");
    }
    String name = String.join(", ", files);
    Config config;
    try {
      config =
          kubeconfig != null
              ? Config.fromKubeconfig(context, kubeconfig.toFile())
              : Config.autoConfigure(context);
    } catch (RuntimeException e) {
      // The parser's message quotes lines of the file, which may hold a credential.
      throw new InvalidInputException(name + ": not a valid kubeconfig", e);
    }
    if (!files.isEmpty()) {
      checkContext(name, config, context);
      useTokenFile(config);
    }
    config.setRequestRetryBackoffLimit(RETRIES);
    return config;
  }

  /** Fabric8 overlooks a user's {@code tokenFile}. It is read for each request, as it rotates. */
  private static void useTokenFile(Config config) {
    File kubeconfig = config.getFileWithAuthInfo();
    if (kubeconfig == null || config.getAutoOAuthToken() != null) {
      return;
    }
    for (NamedAuthInfo user : KubeConfigUtils.parseConfig(kubeconfig).getUsers()) {
      if (user.getName().equals(config.getCurrentContext().getContext().getUser())
          && user.getUser() != null
          && user.getUser().getTokenFile() != null) {
        Path file = kubeconfig.toPath().resolveSibling(user.getUser().getTokenFile());
        config.setOauthTokenProvider(() -> token(file));
      }
    }
  }

  private static String token(Path file) {
    try {
      return Files.readString(file).strip();
    } catch (IOException e) {
      throw Input.unreadable(file.toString(), e);
    }
  }

  private static boolean hasContent(String file) {
    File found = new File(file);
    return found.isFile() && found.length() > 0;
  }

  private static void checkContext(String name, Config config, @Nullable String wanted) {
    NamedContext chosen = config.getCurrentContext();
    if (chosen == null || (wanted != null && !wanted.equals(chosen.getName()))) {
      throw new InvalidInputException(
          name
              + (wanted == null ? ": no current context" : ": no context named " + wanted)
              + "; it has "
              + config.getContexts().stream().map(NamedContext::getName).sorted().toList());
    }
    if (config.getFileWithCluster() == null || config.getMasterUrl() == null) {
      throw new InvalidInputException(name + ": context " + chosen.getName() + " names no server");
    }
  }
}
