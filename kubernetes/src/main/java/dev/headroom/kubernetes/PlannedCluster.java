package dev.headroom.kubernetes;

import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.collect.PluginKinds;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.KindSink;
import dev.headroom.kubernetes.internal.encode.PlanEncoder;
import dev.headroom.kubernetes.internal.pools.NodeClass;
import dev.headroom.kubernetes.internal.pools.NodeOverlay;
import dev.headroom.kubernetes.internal.pools.PoolSpec;
import dev.headroom.kubernetes.internal.syntax.DumpWriter;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import dev.headroom.predicates.internal.contract.Kept;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * A cluster as a scale-up would leave it, to be saved as a {@link Dump}. The inputs are read again,
 * so a stream must be a fresh one.
 *
 * @param cluster where the cluster was read from; empty if there is none yet
 * @param manifests where the workloads were read from, whose other objects are saved too
 * @param namespace that of the manifests which name none
 * @param groups where the node groups were read from, whose NodePools are saved too
 * @param read the cluster and the workloads as they were read
 */
public record PlannedCluster(
    List<Input> cluster,
    List<Input> manifests,
    String namespace,
    List<Input> groups,
    Manifests read,
    ScaleUpPlan plan) {
  /**
   * Writes a file as {@link Dump#save} does. O(the inputs + the plan).
   *
   * @return warnings of what of the plan could not be saved, which the dump also keeps
   * @throws InvalidInputException if an input is unreadable
   */
  public List<String> save(Path file) throws IOException {
    return Dump.save(file, this::write);
  }

  private List<String> write(OutputStream stream) throws IOException {
    DumpWriter out = new DumpWriter(stream);
    PlanEncoder encoder = new PlanEncoder(out, read, plan);
    Warnings warnings = new Warnings();
    Kept kept = Kept.in(read.cluster().objects());
    List<Kind> kinds = PluginKinds.added(Kinds.ALL, kept);
    int serverMinor =
        KubernetesReader.readState(cluster, new KindSink(kinds, encoder::present), kept, warnings);
    // Their warnings have been given, and the ones that matter are among the cluster's omissions.
    Input.read(manifests, new KindSink(kinds, encoder::applied), namespace, new Warnings());
    KindSink pools =
        new KindSink(
            List.of(PoolSpec.KIND.keeping(kept::hasAnnotation), NodeClass.KIND, NodeOverlay.KIND),
            (kind, pool) -> out.add(pool));
    Input.read(groups, pools, namespace, new Warnings());
    List<String> omitted = encoder.finish();
    KubernetesReader.unsimulated(read.cluster()).forEach(warnings::addUnsimulated);
    omitted.forEach(warnings::addUnsimulated);
    out.finish(serverMinor, kept.phrases(), warnings.drain(), warnings.unsimulated());
    return omitted;
  }
}
