package dev.headroom.examples.autoscaler;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.kubernetes.Fabric8Objects;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.client.KubernetesClient;

/**
 * Carries out the autoscaler's decisions. It only writes Node objects, which is enough for a
 * cluster without kubelets; a real one would start and stop machines here.
 */
public final class Cloud {
  private final KubernetesClient client;

  /** Takes a client that may write nodes and evict pods. */
  public Cloud(KubernetesClient client) {
    this.client = client;
  }

  void create(Node node) {
    client.nodes().resource(Fabric8Objects.toFabric8(node)).create();
    System.out.println("Added " + node.name());
  }

  void taint(String node, String key) {
    Taint taint = new Taint("NoSchedule", key, null, "");
    client
        .nodes()
        .withName(node)
        .edit(old -> new NodeBuilder(old).editOrNewSpec().addToTaints(taint).endSpec().build());
  }

  void evict(Pod pod) {
    client.pods().inNamespace(pod.namespace()).withName(pod.name()).evict();
  }

  void delete(String node) {
    client.nodes().withName(node).delete();
    System.out.println("Removed " + node);
  }
}
