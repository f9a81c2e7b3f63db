package dev.headroom.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Revision;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class TemplateMatchTest {
  private static final String FILE =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {metadata: {labels: {app: web}}, spec: {containers: [{image: 'web:2', resources: {requests: {cpu: 1}}}]}}}
      """
          + replicaSet("old", "web:1")
          + replicaSet("new", "web:2");

  private static String replicaSet(String name, String image) {
    return """
        ---
        apiVersion: apps/v1
        kind: ReplicaSet
        metadata: {name: %s, ownerReferences: [{kind: Deployment, name: web, controller: true}]}
        spec:
          template:
            metadata: {labels: {app: web, pod-template-hash: %1$s}}
            spec: {containers: [{resources: {requests: {cpu: 1000m}}, image: '%s'}]}
        """
        .formatted(name, image);
  }

  @Test
  void withoutRevisionsTheMatchingReplicaSetIsTheLatest() {
    assertThat(KubernetesReader.readCluster(Texts.input(FILE)).objects().list(Revision.class))
        .containsExactly(
            new Revision("default", "new", "web", 1), new Revision("default", "old", "web", 0));
  }

  @Test
  void theImagesStayOutOfDumps() throws IOException {
    ByteArrayOutputStream dump = new ByteArrayOutputStream();
    Dump.write(Texts.input(FILE), dump);
    assertThat(dump.toString(UTF_8)).contains("ReplicaSet").doesNotContain("web:2");
  }
}
