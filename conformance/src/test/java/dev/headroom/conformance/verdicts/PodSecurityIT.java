package dev.headroom.conformance.verdicts;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ControlPlane;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.core.Cluster;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Agreement with a real API server about the pods that Pod Security refuses. */
class PodSecurityIT {
  @AutoClose private static final ControlPlane PLANE = ControlPlane.start();

  private static final String POD =
      """
      {apiVersion: v1, kind: Pod, metadata: {name: p, namespace: default, annotations: {}},
       spec: {securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
         containers: [{name: c, image: i,
           securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}""";

  /** Each line changes that pod: places, and what to merge into them. */
  private static final String CHANGES =
      """
      spec {}
      spec {hostNetwork: true}
      spec {hostPID: true}
      spec {hostIPC: true}
      spec {hostIPC: false}
      spec {volumes: [{name: v, hostPath: {path: /}}]}
      spec {volumes: [{name: v, nfs: {server: s, path: /}}]}
      spec {volumes: [{name: v}, {name: w, secret: {secretName: s}}, {name: x, csi: {driver: d}}]}
      spec {initContainers: [{name: init, image: i}]}
      spec {initContainers: [{name: init, image: i, securityContext: {privileged: true}}]}
      annotations {container.apparmor.security.beta.kubernetes.io/c: unconfined}
      annotations {container.apparmor.security.beta.kubernetes.io/c: localhost/mine}
      annotations {container.apparmor.security.beta.kubernetes.io/c: runtime/default}
      pod {sysctls: [{name: net.ipv4.tcp_syncookies, value: '1'}]}
      pod {sysctls: [{name: net.ipv4.ip_local_reserved_ports, value: '1'}]}
      pod {sysctls: [{name: net.ipv4.tcp_fin_timeout, value: '1'}]}
      pod {sysctls: [{name: net.ipv4.tcp_rmem, value: '1'}]}
      pod {sysctls: [{name: net.ipv4.tcp_notsent_lowat, value: '1'}]}
      pod {sysctls: [{name: net.core.somaxconn, value: '1'}]}
      pod {runAsNonRoot: null}
      pod {runAsNonRoot: null}; own {runAsNonRoot: true}
      pod {runAsNonRoot: false}; own {runAsNonRoot: true}
      own {runAsNonRoot: false}
      pod {runAsUser: 0}
      own {runAsUser: 0}
      own {runAsUser: 1000}
      spec {hostUsers: false}; pod {runAsNonRoot: null}
      spec {hostUsers: false}; own {procMount: Unmasked}
      own {procMount: Default}
      pod {seccompProfile: null}
      pod {seccompProfile: null}; own {seccompProfile: {type: Localhost, localhostProfile: p}}
      pod {seccompProfile: {type: Unconfined}}; own {seccompProfile: {type: RuntimeDefault}}
      own {seccompProfile: {type: Unconfined}}
      pod {appArmorProfile: {type: Unconfined}}
      own {appArmorProfile: {type: RuntimeDefault}}
      pod {seLinuxOptions: {level: s0, type: container_t}}
      own {seLinuxOptions: {type: container_engine_t}}
      own {seLinuxOptions: {type: spc_t}}
      own {seLinuxOptions: {user: u}}
      pod {seLinuxOptions: {role: r}}
      own {allowPrivilegeEscalation: null}
      own {allowPrivilegeEscalation: true}
      own {allowPrivilegeEscalation: null, privileged: true}
      own {capabilities: null}
      own {capabilities: {drop: null}}; own {capabilities: {drop: [all]}}
      own {capabilities: {add: [NET_BIND_SERVICE]}}
      own {capabilities: {add: [CHOWN]}}
      own {capabilities: {add: [NET_RAW]}}
      spec {os: {name: windows}}; pod {seccompProfile: null}; container {securityContext: null}
      container {ports: [{containerPort: 80}]}
      container {ports: [{containerPort: 80, hostPort: 80}]}
      container {livenessProbe: {httpGet: {port: 80}}}
      container {startupProbe: {tcpSocket: {port: 80, host: other}}}
      container {lifecycle: {preStop: {httpGet: {port: 80, host: other}}}}
      """;

  @ParameterizedTest
  @CsvSource({
    "baseline, latest",
    "baseline, v1.26",
    "baseline, v1.30",
    "restricted, latest",
    "restricted, v1.21",
    "restricted, v1.24",
    "restricted, v1.99"
  })
  void theSamePodsAreRefused(String level, String version) throws IOException {
    String name = level + "-" + version.replace('.', '-');
    ObjectNode namespace =
        yaml(
            "{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {%s: %s, %2$s-version: %s}}}",
            name, "pod-security.kubernetes.io/enforce", level, version);
    Cluster cluster = Simulated.read(PLANE.api().create(namespace));
    List<String> real = new ArrayList<>();
    List<String> simulated = new ArrayList<>();
    for (String change : CHANGES.lines().toList()) {
      ObjectNode pod = changed(change);
      assertThat(PLANE.api().accepts(pod)).as("without a standard: " + change).isTrue();
      pod.withObject("/metadata").put("namespace", name);
      if (!PLANE.api().accepts(pod)) {
        real.add(change);
      }
      List<Input> input = List.of(Input.ofText("pod.json", pod.toString()));
      Cluster read = KubernetesReader.readWorkloads(cluster, input, name).cluster();
      if (KubernetesReader.unsimulated(read).stream().anyMatch(each -> each.contains("Security"))) {
        simulated.add(change);
      }
    }
    assertThat(simulated).isNotEmpty().containsExactlyElementsOf(real);
  }

  private static ObjectNode changed(String change) throws IOException {
    ObjectNode pod = yaml(POD);
    for (String step : change.split("; ")) {
      String[] placeAndFields = step.split(" ", 2);
      String pointer =
          switch (placeAndFields[0]) {
            case "annotations" -> "/metadata/annotations";
            case "spec" -> "/spec";
            case "pod" -> "/spec/securityContext";
            case "container" -> "/spec/containers/0";
            case "own" -> "/spec/containers/0/securityContext";
            default -> throw new IllegalArgumentException(step);
          };
      Manifests.JSON.readerForUpdating(pod.at(pointer)).readValue(yaml(placeAndFields[1]));
    }
    return pod;
  }
}
