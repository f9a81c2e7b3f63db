package dev.headroom.service.internal;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Taint;
import java.time.Instant;
import java.util.List;

/** A small cluster in which each field of the {@link Recordings} changes the answer. */
public final class Shop {
  public static final Cluster CLUSTER =
      Cluster.of(
          List.of(
              node("plain", "a").build(),
              node("tainted", "b").taint(Taint.noSchedule("gpu", "yes")).build(),
              node("shunned", "c").build(),
              node("windows", "a").label("os", "windows").build()),
          List.of(
              stuck("web-1", Instant.EPOCH),
              stuck("web-2", Instant.parse("2999-01-01T00:00:00Z"))));

  private Shop() {}

  private static Node.Builder node(String name, String zone) {
    return Node.builder(name)
        .label("os", "linux")
        .label("zone", zone)
        .allocatable("cpu", "4", "memory", "6Gi");
  }

  private static Pod stuck(String name, Instant since) {
    return Pod.builder(name)
        .namespace("shop")
        .controller(new Owner("ReplicaSet", "web-5d9c"))
        .status(new PodStatus(PodStatus.Phase.PENDING, false, "", null, null, null, since))
        .build();
  }
}
