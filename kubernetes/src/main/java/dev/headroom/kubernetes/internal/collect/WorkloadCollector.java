package dev.headroom.kubernetes.internal.collect;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Labels;
import dev.headroom.core.Namespace;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.VolumeClaim;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.KindSink;
import dev.headroom.kubernetes.internal.decode.gangs.GangAdmission;
import dev.headroom.kubernetes.internal.decode.pods.PodSpecs;
import dev.headroom.kubernetes.internal.decode.pods.Pods;
import dev.headroom.kubernetes.internal.decode.policy.ClaimQuotas;
import dev.headroom.kubernetes.internal.decode.policy.CountQuotas;
import dev.headroom.kubernetes.internal.decode.policy.ExtendedResourceToleration;
import dev.headroom.kubernetes.internal.decode.policy.NamespacePolicy;
import dev.headroom.kubernetes.internal.decode.storage.NewClaims;
import dev.headroom.kubernetes.internal.decode.storage.Storage;
import dev.headroom.kubernetes.internal.decode.workloads.Controllers;
import dev.headroom.kubernetes.internal.decode.workloads.ManifestIndex;
import dev.headroom.kubernetes.internal.decode.workloads.PodAutoscalers;
import dev.headroom.kubernetes.internal.decode.workloads.PodSigns;
import dev.headroom.kubernetes.internal.decode.workloads.RunningPods;
import dev.headroom.kubernetes.internal.decode.workloads.Templates;
import dev.headroom.kubernetes.internal.decode.workloads.WorkloadKind;
import dev.headroom.kubernetes.internal.decode.workloads.WorkloadKinds;
import dev.headroom.kubernetes.internal.syntax.Fields;
import dev.headroom.kubernetes.internal.syntax.ObjectSink;
import dev.headroom.kubernetes.internal.syntax.Spelling;
import dev.headroom.kubernetes.internal.syntax.Spool;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.predicates.internal.contract.Kept;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Gathers manifests, and admits their workloads once the objects beside them have been read too.
 */
public final class WorkloadCollector implements ObjectSink, Decoded {

  /**
   * Where objects say what they run. OpenShift's Template, a Kustomization and a PodTemplate have
   * no spec.
   */
  private static final List<String> BODIES =
      List.of(
          "spec",
          "objects",
          "replicas",
          "patches",
          "patchesStrategicMerge",
          "helmCharts",
          "template");

  /** Which fields count is known only once the group is, and it may come last. */
  private static final Fields WHOLE =
      Fields.of("apiVersion kind metadata status{phase} " + String.join(" ", BODIES));

  private static final Fields CONTROLLER =
      withIdentity(
          "spec?{replicas parallelism completions completionMode ordinals{start} selector "
              + (Templates.TEMPLATE + " volumeClaimTemplates{" + Storage.CLAIM_FIELDS + "}")
              + (" jobTemplate?{spec?{parallelism completions completionMode "
                  + Templates.TEMPLATE
                  + "}}}"));

  private static final Fields POD =
      withIdentity("metadata{" + Pods.OWNERS + "} status{phase} " + PodSpecs.FIELDS);

  /** For kinds with a template in the usual place, and for what the table makes of others. */
  private static final Fields CUSTOM =
      withIdentity(
          "spec{replicas selector volumeClaimTemplates{"
              + (Storage.CLAIM_FIELDS + "} " + Templates.TEMPLATE + "}"));

  /** Beside the fields that are read, a strategy's counts are shares of those pods. */
  private static final Set<String> USUAL =
      Set.of("replicas", "selector", "volumeClaimTemplates", "template", "strategy");

  private static final Set<String> TEST_HOOKS = Set.of("test", "test-success", "test-failure");

  private static final Set<String> BUILT_IN =
      Set.of(
          "Pod",
          "ReplicationController",
          "Deployment",
          "ReplicaSet",
          "StatefulSet",
          "DaemonSet",
          "Job",
          "CronJob");

  private final Cluster cluster;
  private final ClusterObjects.Builder objects;
  private final KindSink others;
  private final Fields podFields;
  private final Fields controllerFields;
  private final Fields customFields;
  private final Spool manifests = new Spool();
  private final WorkloadKinds table;
  private final ManifestIndex index = new ManifestIndex(manifests);
  private final Autoscalers autoscalers = new Autoscalers(index);
  private final CountQuotas counts;
  private boolean hasCustomKinds;
  private final List<Value> claims = new ArrayList<>();
  private final List<Workload> workloads = new ArrayList<>();

  /** Null if the workloads are extra copies of any that run. */
  private final @Nullable AppliedControllers applied;

  public WorkloadCollector(
      Cluster cluster, WorkloadKinds table, @Nullable AppliedControllers applied) {
    this.applied = applied;
    this.table = table;
    this.cluster = cluster;
    this.objects = cluster.objects().toBuilder();
    this.counts = new CountQuotas(cluster.objects());
    Kept kept = Kept.in(cluster.objects());
    this.others = KindSink.decoding(PluginKinds.added(Kinds.ALL, kept), this);
    this.podFields = POD.keeping(kept::hasAnnotation);
    this.controllerFields = CONTROLLER.keeping(kept::hasAnnotation);
    this.customFields = CUSTOM.keeping(kept::hasAnnotation);
  }

  private static Fields withIdentity(String own) {
    return Fields.of(
        "apiVersion kind gang metadata{name generateName namespace} "
            + Templates.METADATA
            + " "
            + own);
  }

  @Override
  public @Nullable Fields fields(String kind) {
    if (kind.equals("CustomResourceDefinition")) {
      // Its schema is vast, and describes containers without running any.
      return null;
    }
    // Other projects have kinds of the last two names, which run pods.
    return BUILT_IN.contains(kind)
            || kind.equals(Controllers.SERVICE.name())
            || kind.equals("Workload")
            || PodAutoscalers.isOne(kind)
        ? WHOLE
        : Objects.requireNonNullElse(others.fields(kind), WHOLE);
  }

  @Override
  public Fields anyKind() {
    return others.anyKind();
  }

  @Override
  public void accept(String kind, Value object) {
    if (isHelmTest(object)) {
      return;
    }
    boolean builtIn = isBuiltIn(object);
    String meant =
        builtIn || Kind.isCustom(object) ? null : Spelling.nearest(kind, new TreeSet<>(BUILT_IN));
    if (meant != null) {
      throw object.get("kind").error("unknown kind; did you mean " + meant + "?");
    }
    counts.count(kind, object);
    if (builtIn) {
      if (object.get("apiVersion").text().contains("beta")) {
        object.get("apiVersion").unsimulated("the API server would refuse this removed version");
      }
      manifests.add(object);
    } else if (!others.includes(kind, object)) {
      others.skipped(kind, object);
      // ConfigMaps, Secrets and roles need not be kept, nor the table read for them.
      if (BODIES.stream().anyMatch(object::has) || PodSigns.in(object) != null) {
        manifests.add(object);
        hasCustomKinds = true;
      }
    } else if (PodAutoscalers.isOne(kind)) {
      // It joins the cluster, and also raises the count of a workload beside it.
      others.accept(kind, object);
      manifests.add(object);
      hasCustomKinds = true;
    } else if (kind.equals(Storage.CLAIM.name())) {
      claims.add(object);
    } else if (kind.equals(Kinds.NODE.name())) {
      object.warn("skipped: a node belongs to the cluster's state, not among the workloads");
    } else {
      others.accept(kind, object);
    }
  }

  private static boolean isBuiltIn(Value object) {
    return BUILT_IN.contains(object.get("kind").text()) && !Kind.isCustom(object);
  }

  /** Helm prints these with a chart's manifests, but only {@code helm test} applies them. */
  private static boolean isHelmTest(Value object) {
    Value metadata = object.get("metadata");
    if (!metadata.has("annotations") || !metadata.get("annotations").has("helm.sh/hook")) {
      return false;
    }
    return Arrays.stream(metadata.get("annotations").get("helm.sh/hook").text().split(",", -1))
        .allMatch(hook -> TEST_HOOKS.contains(hook.strip()));
  }

  @Override
  public void skipped(String kind, Value object) {
    others.skipped(kind, object);
  }

  private static boolean hasTemplate(Value object) {
    Value at = object;
    for (String field : List.of("spec", "template", "spec", "containers")) {
      if (!at.has(field)) {
        return false;
      }
      at = at.get(field);
    }
    return true;
  }

  @Override
  public void add(Node node) {
    throw new IllegalStateException("nodes are skipped before they are decoded");
  }

  @Override
  public void add(Pod pod) {
    throw new IllegalStateException("pods are admitted as workloads");
  }

  /**
   * Applying a manifest unbinds no volume, frees no device, and keeps the labels and annotations
   * that a namespace has.
   */
  @Override
  public void add(ClusterObject object) {
    ClusterObject present =
        cluster.objects().find(object.getClass(), object.namespace(), object.name()).orElse(null);
    if (present instanceof Namespace old && object instanceof Namespace applied) {
      objects.add(new Namespace(old.name(), old.labels().withAll(applied.labels())));
    } else if (present instanceof NamespacePolicy old
        && object instanceof NamespacePolicy applied) {
      objects.add(
          new NamespacePolicy(
              old.name(), old.annotations().withAll(applied.annotations()), old.terminating()));
    } else if (!(present instanceof VolumeClaim
        || present instanceof PersistentVolume
        || present instanceof ResourceClaim)) {
      objects.add(object);
    }
  }

  /**
   * Admits what has been read, and returns the cluster's objects with the manifests' among them.
   */
  public ClusterObjects admit() {
    String defaultClass = Storage.defaultClass(objects.build());
    ClaimQuotas quotas = new ClaimQuotas(objects);
    for (Value manifest : claims) {
      VolumeClaim claim = NewClaims.applied(Storage.claim(manifest, defaultClass));
      quotas.charge(claim, manifest::unsimulated);
      add(claim);
    }
    if (ExtendedResourceToleration.isShownBy(cluster.pods())) {
      objects.add(new ExtendedResourceToleration());
    }
    if (hasCustomKinds) {
      manifests.drain(manifest -> row(manifest).ifPresent(row -> autoscalers.offer(manifest, row)));
    }
    RunningPods running = new RunningPods(cluster);
    WorkloadAdmission admission = new WorkloadAdmission(cluster, objects, running, applied != null);
    ClusterObjects known = objects.build();
    counts.check(known);
    GangAdmission gangs = new GangAdmission(known, cluster.pods());
    manifests.drain(
        manifest -> {
          List<GangAdmission.Part> parts =
              controllers(applied == null ? manifest : applied.take(manifest, running, known))
                  .stream()
                  .map(
                      each ->
                          new GangAdmission.Part(
                              admission.admit(each, fieldsOf(manifest)), each.get("gang")))
                  .toList();
          if (!parts.isEmpty()) {
            gangs.add(manifest, Templates.name(manifest), parts);
            warnOfCopies(manifest, running);
          }
        });
    workloads.addAll(gangs.finish());
    autoscalers.warnOfUnmet(running);
    return Joins.complete(objects.build(), cluster.pods(), workloads);
  }

  /** Returns the admitted workloads, in their order. */
  public List<Workload> workloads() {
    return workloads;
  }

  private Fields fieldsOf(Value manifest) {
    if (!isBuiltIn(manifest)) {
      return customFields;
    }
    return manifest.get("kind").text().equals(Workload.BARE_POD) ? podFields : controllerFields;
  }

  private Optional<WorkloadKind> row(Value manifest) {
    return isBuiltIn(manifest) ? Optional.empty() : Optional.ofNullable(table.find(manifest));
  }

  /** Returns a manifest as controllers with one template each, and warns of pods that it omits. */
  private List<Value> controllers(Value manifest) {
    if (isBuiltIn(manifest)) {
      return List.of(autoscalers.scaled(manifest, "replicas"));
    }
    WorkloadKind row = table.find(manifest);
    if (row != null) {
      return row.controllers(autoscalers.scaled(manifest, row.scaleField()), index);
    }
    if (manifest.get("kind").text().equals("PodTemplate") && !Kind.isCustom(manifest)) {
      // It runs nothing itself.
      return List.of();
    }
    boolean usual = hasTemplate(manifest);
    Value sign = usual ? PodSigns.beside(manifest, USUAL) : PodSigns.in(manifest);
    if (sign != null) {
      sign.unsimulated(
          (usual
                  ? "is not read, though it seems to ask for pods"
                  : "skipped, though this suggests that it runs pods")
              + "; describe the kind in a WorkloadKind");
    }
    return usual ? List.of(autoscalers.scaled(manifest, "replicas")) : List.of();
  }

  private void warnOfCopies(Value manifest, RunningPods running) {
    String namespace = manifest.namespace();
    Labels labels = row(manifest).map(row -> row.labels(manifest, index)).orElse(Labels.NONE);
    int pods =
        Math.max(
            running.of(namespace, new Owner(manifest.get("kind").text(), Templates.name(manifest))),
            labels.isEmpty() ? 0 : running.labelled(namespace, labels));
    if (pods == 0 || (applied != null && AppliedControllers.follows(manifest))) {
      return;
    }
    String runs = "already runs in the cluster, with " + pods + (pods == 1 ? " pod" : " pods");
    if (applied == null || manifest.get("kind").text().endsWith("Job")) {
      manifest.warn(runs + "; its replicas here count as extra copies");
    } else {
      manifest.unsimulated(
          runs
              + "; how this kind is updated is not simulated, so its replicas count as extra copies");
    }
  }
}
