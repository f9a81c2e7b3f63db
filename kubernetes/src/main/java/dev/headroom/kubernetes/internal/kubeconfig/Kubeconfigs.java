package dev.headroom.kubernetes.internal.kubeconfig;

import dev.headroom.kubernetes.InvalidInputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds and merges kubeconfigs, and chooses a context. Mirrors client-go's {@code clientcmd}. */
public final class Kubeconfigs {
  private static final Path ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");
  private static final Section NONE = new Section(Path.of(""), "", Map.of());

  private final Map<String, String> environment;
  private final Path account;

  public Kubeconfigs() {
    this(System.getenv(), ACCOUNT);
  }

  Kubeconfigs(Map<String, String> environment, Path account) {
    this.environment = environment;
    this.account = account;
  }

  /**
   * Returns a context's settings.
   *
   * @param kubeconfig null for the usual files, and then the pod's service account
   * @param server an address in place of the context's, or null. With one, the usual files are not
   *     read
   */
  public Context find(
      @Nullable Path kubeconfig, @Nullable String context, @Nullable String server) {
    if (kubeconfig != null && !Files.exists(kubeconfig)) {
      throw new InvalidInputException(kubeconfig + ": no such kubeconfig");
    }
    String wanted = context == null ? "" : context;
    if (kubeconfig != null) {
      return choose(List.of(read(kubeconfig)), wanted, server);
    }
    if (server != null) {
      return new Context("", NONE, NONE, "", server, environment);
    }
    List<Section> files =
        usualFiles().stream()
            .filter(Files::exists)
            .map(Kubeconfigs::read)
            .filter(file -> !file.isEmpty())
            .toList();
    boolean inPod = !variable("KUBERNETES_SERVICE_HOST").isEmpty();
    if (inPod && wanted.isEmpty() && named(files, "cluster").isEmpty()) {
      return serviceAccount();
    }
    if (files.isEmpty()) {
      throw new InvalidInputException(
          "found no kubeconfig and no in-cluster account; name a kubeconfig, or a file with the"
              + " cluster's state");
    }
    return choose(files, wanted, null);
  }

  private List<Path> usualFiles() {
    if (variable("KUBECONFIG").isEmpty()) {
      String home = variable("HOME").isEmpty() ? System.getProperty("user.home") : variable("HOME");
      return List.of(Path.of(home, ".kube", "config"));
    }
    List<Path> files = new ArrayList<>();
    for (String name : variable("KUBECONFIG").split(File.pathSeparator, -1)) {
      if (!name.isEmpty()) {
        files.add(Path.of(name));
      }
    }
    return files;
  }

  private static Section read(Path file) {
    Map<?, ?> fields;
    try {
      fields = Section.parse(Files.readAllBytes(file));
    } catch (IOException e) {
      throw new InvalidInputException(file + ": " + Section.fault(e), e);
    }
    if (fields == null) {
      throw new InvalidInputException(file + ": not a valid kubeconfig");
    }
    return new Section(file, file + ": ", fields);
  }

  private Context choose(List<Section> files, String wanted, @Nullable String server) {
    String name = wanted;
    for (Section file : files) {
      name = name.isEmpty() ? file.text("current-context") : name;
    }
    String place =
        files.stream().map(file -> file.file().toString()).collect(Collectors.joining(", "));
    Map<String, Section> contexts = named(files, "context");
    if (!contexts.containsKey(name) && (server == null || !name.isEmpty())) {
      throw new InvalidInputException(
          place
              + (name.isEmpty() ? ": no current context" : ": no context named " + name)
              + ("; it has " + contexts.keySet()));
    }
    Section context = contexts.getOrDefault(name, NONE);
    Section cluster = named(files, "cluster").getOrDefault(context.text("cluster"), NONE);
    if (server == null && !cluster.has("server")) {
      throw new InvalidInputException(place + ": context " + name + " names no server");
    }
    Section user = named(files, "user").getOrDefault(context.text("user"), NONE);
    return new Context(name, cluster, user, context.text("namespace"), server, environment);
  }

  /** Returns the clusters, the users or the contexts. The first to define a name has it. */
  private static Map<String, Section> named(List<Section> files, String noun) {
    Map<String, Section> byName = new TreeMap<>();
    for (Section file : files) {
      for (Section entry : file.sections(noun + "s")) {
        String name = entry.text("name");
        byName.putIfAbsent(name, entry.section(noun).called(noun + " " + name));
      }
    }
    return byName;
  }

  private Context serviceAccount() {
    String host = variable("KUBERNETES_SERVICE_HOST");
    String server =
        ("https://" + (host.contains(":") ? "[" + host + "]" : host))
            + (":" + environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443"));
    Section all =
        new Section(
            account.resolve("token"),
            "the service account in " + account + ": ",
            Map.of(
                "server", server,
                "certificate-authority", "ca.crt",
                "tokenFile", "token",
                "namespace", "namespace"));
    String namespace = variable("POD_NAMESPACE");
    if (namespace.isEmpty() && Files.exists(all.path("namespace"))) {
      namespace = all.data("namespace").strip();
    }
    return new Context("", all, all, namespace, null, environment);
  }

  private String variable(String name) {
    return environment.getOrDefault(name, "");
  }
}
