package dev.headroom.conformance.plane;

import static dev.headroom.conformance.plane.Manifests.documents;
import static dev.headroom.conformance.plane.Manifests.yaml;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A real etcd and kube-apiserver on loopback, with no kubelets. Schedulers and controllers are
 * started on request. Starting takes seconds, so a test class shares one.
 */
public final class ControlPlane implements AutoCloseable {
  private static final String AUDIT_POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [ResponseStarted, ResponseComplete]
      rules: [{level: Metadata, userGroups: ['system:serviceaccounts']}]
      """;

  private final Path folder;
  private final int port;
  private final String etcdAddress;
  private final Deque<Program> programs = new ArrayDeque<>();
  private Program apiServer;
  private ApiServer api;
  private Path kubeconfig;

  private ControlPlane() throws IOException {
    folder = Files.createTempDirectory("control-plane-");
    try (ServerSocket secure = freeSocket();
        ServerSocket client = freeSocket()) {
      port = secure.getLocalPort();
      etcdAddress = "http://127.0.0.1:" + client.getLocalPort();
    }
  }

  /** Starts a control plane, and returns once it is ready. */
  public static ControlPlane start() {
    try {
      ControlPlane plane = new ControlPlane();
      try {
        plane.boot();
      } catch (IOException | RuntimeException e) {
        plane.close();
        throw e;
      }
      return plane;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ServerSocket freeSocket() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
  }

  private void boot() throws IOException {
    String token = UUID.randomUUID().toString();
    write("tokens", token + ",admin,admin,system:masters\n");
    write("signing.key", Credentials.signingKey());
    write("audit.yaml", AUDIT_POLICY);
    run(
        "etcd",
        "--data-dir=" + folder.resolve("etcd"),
        "--unsafe-no-fsync",
        "--listen-client-urls=" + etcdAddress,
        "--advertise-client-urls=" + etcdAddress,
        "--listen-peer-urls=http://127.0.0.1:0");
    launchApiServer();
    // The server writes its key after its certificate, so the certificate is then complete.
    apiServer.await("a certificate", () -> Files.exists(folder.resolve("apiserver.key")));
    api = new ApiServer(address(), token, Credentials.trusting(certificate()));
    kubeconfig = kubeconfig(token);
    apiServer.await("the API server", api::isReady);
  }

  private void launchApiServer() {
    apiServer =
        run(
            "kube-apiserver",
            "--etcd-servers=" + etcdAddress,
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--secure-port=" + port,
            "--cert-dir=" + folder,
            "--token-auth-file=" + folder.resolve("tokens"),
            "--authorization-mode=RBAC",
            "--allow-privileged",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=127.1.0.0/24",
            "--service-account-key-file=" + folder.resolve("signing.key"),
            "--service-account-signing-key-file=" + folder.resolve("signing.key"),
            "--service-account-issuer=https://localhost",
            "--audit-policy-file=" + folder.resolve("audit.yaml"),
            "--audit-log-path=" + folder.resolve("audit.log"),
            "--enable-priority-and-fairness=false",
            // These wait for controllers that do not run here.
            "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection");
  }

  public ApiServer api() {
    return api;
  }

  /** Returns the administrator's kubeconfig. */
  public Path kubeconfig() {
    return kubeconfig;
  }

  /** Writes a kubeconfig for a token, such as {@link ApiServer#tokenOf} gives. */
  public Path kubeconfig(String token) {
    return write(
        "kubeconfig-" + UUID.randomUUID(),
        """
        apiVersion: v1
        kind: Config
        current-context: local
        clusters: [{name: local, cluster: {server: '%s', certificate-authority: '%s'}}]
        users: [{name: local, user: {token: '%s'}}]
        contexts: [{name: local, context: {cluster: local, user: local}}]
        """
            .formatted(address(), certificate(), token));
  }

  /** Returns each request that a service account has made, such as {@code list /api/v1/nodes}. */
  public List<String> requestsOf(String namespace, String serviceAccount) throws IOException {
    String user = "system:serviceaccount:" + namespace + ":" + serviceAccount;
    return Files.readAllLines(folder.resolve("audit.log")).stream()
        .map(line -> documents(line).get(0))
        .filter(event -> event.at("/user/username").asText().equals(user))
        .map(event -> event.get("verb").asText() + " " + event.get("requestURI").asText())
        .toList();
  }

  /** Kills the API server, which breaks every watch. Its objects stay in etcd. */
  public void stopApiServer() {
    apiServer.close();
  }

  /** Starts the API server again at the same address, and returns once it is ready. */
  public void startApiServer() {
    launchApiServer();
    apiServer.await("the API server", api::isReady);
  }

  /** Starts kube-scheduler with its default profile: see {@link #startScheduler(ObjectNode)}. */
  public Scheduler startScheduler() {
    return startScheduler(yaml("{}"));
  }

  /**
   * Starts kube-scheduler, without preemption unless the profile has a {@code postFilter}. It reads
   * the whole cluster before its first verdict, so one started after the objects were made cannot
   * judge by a stale cache. Close it before starting another.
   *
   * @param profile one entry of a {@code KubeSchedulerConfiguration}'s {@code profiles}
   */
  public Scheduler startScheduler(ObjectNode profile) {
    return new Scheduler(this, profile);
  }

  /** Copies the log of the latest scheduler to a file. */
  public void saveSchedulerLog(Path file) throws IOException {
    Files.copy(folder.resolve("kube-scheduler.log"), file, StandardCopyOption.REPLACE_EXISTING);
  }

  /** Starts the controllers that make workloads' pods and claims, and that bind volumes. */
  public Controllers startControllers() {
    return new Controllers(this);
  }

  /**
   * Starts a scheduler that binds every pod, the controllers of rollouts and drains, and kubelets.
   */
  public Workings startWorkings() {
    return new Workings(this);
  }

  Program run(String name, String... arguments) {
    programs.push(new Program(folder, name, arguments));
    return programs.peek();
  }

  Path write(String name, String content) {
    try {
      return Files.writeString(folder.resolve(name), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String address() {
    return "https://127.0.0.1:" + port;
  }

  private Path certificate() {
    return folder.resolve("apiserver.crt");
  }

  @Override
  public void close() throws IOException {
    programs.forEach(Program::close);
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
