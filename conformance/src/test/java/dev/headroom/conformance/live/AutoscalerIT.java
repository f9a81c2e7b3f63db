package dev.headroom.conformance.live;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ApiServer;
import dev.headroom.conformance.plane.ControlPlane;
import dev.headroom.conformance.plane.Kind;
import dev.headroom.conformance.plane.Workings;
import dev.headroom.examples.autoscaler.Main;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The example autoscaler beside the real scheduler and controllers. */
class AutoscalerIT {
  private static final String GROUPS = "../examples/autoscaler/node-groups.yaml";

  @AutoClose private final ControlPlane plane = ControlPlane.start();
  @AutoClose private final Workings workings = plane.startWorkings();
  private final ApiServer api = plane.api();
  private final FutureTask<Void> autoscaler =
      new FutureTask<>(
          () -> {
            Main.main(new String[] {plane.kubeconfig().toString(), GROUPS});
            return null;
          });

  @Test
  void buysTheCheapestNodesAndGivesThemBackUnderABudget() throws Exception {
    ObjectNode web =
        api.create(
            yaml(
                """
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: web, namespace: default}
                spec:
                  replicas: 10
                  selector: {matchLabels: {app: web}}
                  template:
                    metadata: {labels: {app: web}}
                    spec: {containers: [{name: main, image: web, resources: {requests: {cpu: 1}}}]}
                """));
    api.create(
        """
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: web, namespace: default}
        spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
        """);
    workings.awaitRest("pending pods", pods -> pods.size() == 10);
    new Thread(autoscaler).start();
    try {
      awaitRunning(10, nodes -> nodes == 2);
      assertThat(pools()).containsExactlyInAnyOrder("large", "small");

      api.patch(web, yaml("{spec: {replicas: 18}}"));
      // Which nodes it buys now depends on how many of the pods it sees at first.
      awaitRunning(18, nodes -> nodes > 2);

      api.patch(web, yaml("{spec: {replicas: 2}}"));
      awaitRunning(2, nodes -> nodes == 1);

      api.patch(web, yaml("{spec: {replicas: 0}}"));
      awaitRunning(0, nodes -> nodes == 0);
    } finally {
      autoscaler.cancel(true);
    }
  }

  private void awaitRunning(int replicas, IntPredicate nodes) throws Exception {
    workings.awaitRest(
        replicas + " replicas on their nodes",
        pods ->
            autoscaler.isDone()
                || (pods.size() == replicas
                    && pods.stream().allMatch(Workings::isRunning)
                    && nodes.test(pools().size())));
    if (autoscaler.isDone()) {
      autoscaler.get();
    }
  }

  private List<String> pools() {
    return api.list(Kind.NODE).stream()
        .map(node -> node.at("/metadata/labels/pool").asText())
        .toList();
  }
}
