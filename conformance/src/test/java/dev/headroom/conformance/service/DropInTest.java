package dev.headroom.conformance.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.conformance.live.Identity;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.core.Pod;
import dev.headroom.service.RemoteEstimator;
import dev.headroom.service.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The image's command, with the flags that Karmada's installers and klog give it. */
class DropInTest {
  @TempDir private Path folder;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void takesKarmadasCommandLineAndSaysWhatItIgnores() throws Exception {
    Identity own = Identity.of("RSA", "estimator", "127.0.0.1");
    Identity caller = Identity.of("Ed25519", "scheduler");
    Path authority = write("ca.crt", Identity.AUTHORITY.certificatePem());
    Tls tls =
        Tls.DEFAULT
            .withIdentity(write("c.crt", caller.certificatePem()), write("c.key", caller.pkcs8()))
            .trusting(authority);
    int port;
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    String node = "{kind: Node, metadata: {name: n}, status: {allocatable: {cpu: 3, pods: 9}}}";
    try (ServeProcess server =
            new ServeProcess(
                folder,
                "--cluster=" + write("cluster.yaml", node),
                "--grpc-auth-cert-file=" + write("karmada.crt", own.certificatePem()),
                "--grpc-auth-key-file=" + write("karmada.key", own.pkcs8()),
                "--grpc-client-ca-file=" + authority,
                "--metrics-bind-address=127.0.0.1:" + port,
                "--health-probe-bind-address=127.0.0.1:" + port,
                "--feature-gates=AllAlpha=true,AllBeta=true, Failover=1,",
                "--feature-gates=",
                "--logging-format=json",
                "--v=4",
                "--kube-api-qps",
                "20",
                "--vmodule=server=4",
                "--log-flush-frequency=5s",
                "--alsologtostderr",
                "--logtostderr=false",
                "--stderrthreshold=INFO",
                "--log_file=x",
                "--skip_headers=true");
        RemoteEstimator client =
            RemoteEstimator.secure("m1", "127.0.0.1", server.portAfter("Serving m1"), tls)) {
      Pod pod = Pod.builder("p").requests("cpu", "1").build();
      assertThat(client.maxReplicas(pod, List.of(), Duration.ofMinutes(1))).isEqualTo(3);
      assertThat(ServeProcess.get(port, "/healthz").body()).isEqualTo("ok");
      assertThat(ServeProcess.get(port, "/metrics").body()).contains("karmada_build_info");

      List<String> messages = new ArrayList<>();
      for (String line :
          server.log().lines().filter(each -> !each.startsWith("Serving")).toList()) {
        JsonNode entry = Manifests.JSON.readTree(line);
        assertThat(entry.required("ts").isNumber()).isTrue();
        messages.add(entry.required("level").asText() + " " + entry.required("msg").asText());
      }
      assertThat(messages).contains("debug room for 3 of an unnamed workload");
      assertThat(messages)
          .filteredOn(message -> message.endsWith(" has no effect in Headroom"))
          .map(message -> message.replaceAll("warn | has no.*", ""))
          .containsExactly(
              "--kube-api-qps",
              "--vmodule",
              "--log-flush-frequency",
              "--alsologtostderr",
              "--logtostderr",
              "--stderrthreshold",
              "--log_file",
              "--skip_headers",
              "the feature gate Failover");
    }
  }
}
