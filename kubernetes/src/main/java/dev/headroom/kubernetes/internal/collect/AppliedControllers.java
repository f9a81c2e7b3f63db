package dev.headroom.kubernetes.internal.collect;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAutoscaler;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Share;
import dev.headroom.core.UpdateStrategy;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.storage.Storage;
import dev.headroom.kubernetes.internal.decode.workloads.ControllerManifest;
import dev.headroom.kubernetes.internal.decode.workloads.RunningPods;
import dev.headroom.kubernetes.internal.decode.workloads.TemplateDigest;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads manifests as replacements of the running workloads of their names. */
public final class AppliedControllers {

  private static final String REFUSED = "the API server would refuse this: ";

  private final Cluster cluster;
  private final Map<List<String>, Controller> byName = new HashMap<>();

  public AppliedControllers(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Returns whether the way in which a manifest's kind is updated is known. */
  static boolean follows(Value manifest) {
    return Controller.KINDS.contains(manifest.get("kind").text()) && !Kind.isCustom(manifest);
  }

  /**
   * Notes a manifest's strategy, and returns it with the size that it will have.
   *
   * @param known the cluster's objects, with those of the manifests
   */
  Value take(Value manifest, RunningPods pods, ClusterObjects known) {
    if (!follows(manifest)) {
      return manifest;
    }
    Controller applied = ControllerManifest.controller(TemplateDigest.addedTo(manifest));
    byName.put(List.of(applied.id().kind(), applied.namespace(), applied.id().name()), applied);
    Value spec = manifest.get("spec");
    checkStrategy(applied, spec);
    Optional<Controller> running =
        Controller.find(cluster.objects(), applied.namespace(), applied.id());
    running.ifPresent(present -> checkImmutable(applied, present, spec));
    // A manifest that was exported and then edited is a new revision all the same.
    manifest.get("metadata").get("annotations").remove("deployment.kubernetes.io/revision");
    int size =
        running
            .map(Controller::replicas)
            .orElseGet(
                () ->
                    Math.max(
                        pods.of(applied.namespace(), applied.id()),
                        pods.of(
                            applied.namespace(),
                            new Owner(Controller.REPLICA_SET, applied.id().name()))));
    if (spec.has("replicas")) {
      size = autoscaled(applied, size, known, spec.get("replicas"));
    } else if (running.isEmpty() && size == 0) {
      return manifest;
    }
    return Values.with(manifest, Values.text(manifest, Integer.toString(size)), "spec", "replicas");
  }

  /** The load is as it was, so an autoscaler soon undoes a manifest's lower count. */
  private static int autoscaled(
      Controller applied, int running, ClusterObjects known, Value written) {
    int size = applied.replicas();
    for (PodAutoscaler each : known.list(PodAutoscaler.class, applied.namespace())) {
      int kept = Math.max(each.minReplicas(), Math.min(running, each.maxReplicas()));
      if (each.target().equals(applied.id())
          && each.isActiveAt(applied.replicas())
          && kept > size) {
        size = kept;
        written.warn("is taken as " + kept + ", to which " + each.id() + " will scale it");
      }
    }
    return size;
  }

  private static void checkStrategy(Controller applied, Value spec) {
    UpdateStrategy strategy = applied.strategy();
    boolean daemons = applied.id().kind().equals(Controller.DAEMON_SET);
    boolean deployment = applied.id().kind().equals(Controller.DEPLOYMENT);
    Value rolling = spec.get(deployment ? "strategy" : "updateStrategy").get("rollingUpdate");
    boolean surges = strategy.maxSurge().amount() > 0;
    boolean dips = strategy.maxUnavailable().amount() > 0;
    if (strategy.type() == UpdateStrategy.Type.RECREATE && rolling.isPresent()) {
      rolling.unsimulated(REFUSED + "it does not go with the type Recreate");
    } else if (strategy.type() != UpdateStrategy.Type.ROLLING_UPDATE) {
      return;
    } else if (!surges && !dips) {
      rolling.unsimulated(REFUSED + "maxSurge and maxUnavailable are both 0");
    } else if (daemons && surges && dips) {
      rolling.unsimulated(REFUSED + "with a maxSurge, maxUnavailable must be 0");
    } else if (strategy.maxUnavailable().percent() && strategy.maxUnavailable().amount() > 100) {
      rolling.unsimulated(REFUSED + "maxUnavailable is above 100%");
    } else if (!daemons && !deployment && !strategy.maxUnavailable().equals(Share.of(1))) {
      rolling
          .get("maxUnavailable")
          .unsimulated("is not simulated for a StatefulSet, whose pods are replaced one at a time");
    }
  }

  private static void checkImmutable(Controller applied, Controller running, Value spec) {
    if (spec.has("selector")
        && !running.selector().equals(LabelSelector.NOTHING)
        && !Set.copyOf(applied.selector().requirements())
            .equals(Set.copyOf(running.selector().requirements()))) {
      spec.get("selector").unsimulated(REFUSED + "it cannot change, and is " + running.selector());
    }
    if (applied.strategy().ordered() != running.strategy().ordered()) {
      spec.get("podManagementPolicy").unsimulated(REFUSED + "it cannot change");
    }
    Pod template = running.template();
    if (template != null && applied.id().kind().equals(Controller.STATEFUL_SET)) {
      Map<String, Long> sizes = new HashMap<>();
      for (PodVolume volume : template.spec().volumes()) {
        if (volume instanceof PodVolume.OwnClaim own && !own.ephemeral()) {
          sizes.put(own.name(), own.template().bytes());
        }
      }
      Map<String, Long> wanted = new HashMap<>();
      spec.get("volumeClaimTemplates")
          .list()
          .forEach(claim -> wanted.put(claim.name(), Storage.claimSpec(claim, "").bytes()));
      if (!wanted.equals(sizes)) {
        spec.get("volumeClaimTemplates").unsimulated(REFUSED + "they cannot change");
      }
    }
  }

  /** Returns the controllers of the admitted workloads. Of two with one name, the later stands. */
  public List<Controller> of(List<Workload> workloads) {
    Map<List<String>, Controller> all = new LinkedHashMap<>();
    for (Workload workload : workloads) {
      Pod template = workload.template();
      List<String> name = List.of(workload.kind(), template.namespace(), template.name());
      Controller plain = Controller.of(workload);
      Controller written = byName.get(name);
      all.put(
          name,
          written == null
              ? plain
              : written.withReplicas(plain.replicas()).withTemplate(template, written.digest()));
    }
    return List.copyOf(all.values());
  }
}
