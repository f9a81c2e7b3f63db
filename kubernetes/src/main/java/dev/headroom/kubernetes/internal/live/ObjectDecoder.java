package dev.headroom.kubernetes.internal.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.Container;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.KindSink;
import dev.headroom.kubernetes.internal.decode.pods.StatusAmounts;
import dev.headroom.kubernetes.internal.syntax.ObjectReader;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decodes single objects as those of files are decoded, without applying them. Not thread-safe. */
public final class ObjectDecoder implements Decoded {
  /**
   * What an object became.
   *
   * @param fault why it could not be decoded, or null if it could
   */
  public record Result(
      List<Node> nodes, List<Pod> pods, List<ClusterObject> objects, @Nullable String fault) {}

  private static final Logger LOG = LoggerFactory.getLogger(ObjectDecoder.class);
  private static final int MOST_NAMED = 20;

  /** The ends of the warnings that have been logged, which many objects may share. */
  private final Set<String> said = new HashSet<>();

  private final String source;
  private final ObjectReader reader;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Pod> pods = new ArrayList<>();
  private final List<ClusterObject> objects = new ArrayList<>();

  ObjectDecoder(Kind kind) {
    this(kind, "the live cluster");
  }

  public ObjectDecoder(Kind kind, String source) {
    this.source = source;
    reader = new ObjectReader(KindSink.decoding(List.of(kind), this), "default", new Warnings());
  }

  public Result decode(JsonNode object) {
    try {
      reader.readJson(source, object.toString());
      return new Result(List.copyOf(nodes), List.copyOf(pods), List.copyOf(objects), null);
    } catch (InvalidInputException | IllegalArgumentException | ArithmeticException e) {
      return new Result(List.of(), List.of(), List.of(), String.valueOf(e.getMessage()));
    } finally {
      nodes.clear();
      pods.clear();
      objects.clear();
      // The others point out slips in files that people wrote, which the API server has not let in.
      reader.warnings().drainUnsimulated().forEach(this::logOnce);
      reader.warnings().drain();
    }
  }

  private void logOnce(String warning) {
    // Past the place and the object's name come the field and the complaint.
    String[] parts = warning.split(": ", 3);
    if (said.size() < MOST_NAMED && said.add(parts[parts.length - 1])) {
      LOG.warn("{}", warning);
    }
  }

  @Override
  public void add(Node node) {
    nodes.add(node);
  }

  @Override
  public void add(Pod pod) {
    pods.add(capped(pod));
  }

  /** The API server lets anyone bind pods of 5Ei to a node, and the mirror must add them up. */
  private static Pod capped(Pod pod) {
    Resources held = pod.spec().requests().max(pod.spec().heldRequests());
    Resources capped = StatusAmounts.capped(held);
    if (capped.equals(held)) {
      return pod;
    }
    PodSpec.Builder spec =
        pod.spec().toBuilder()
            .containers(List.of(Container.of(capped, Resources.NONE)))
            .initContainers(List.of())
            .withoutTrait(StatusAmounts.class)
            .podRequests(Resources.NONE)
            .podLimits(Resources.NONE)
            .overhead(Resources.NONE);
    return pod.toBuilder().spec(spec.build()).build();
  }

  @Override
  public void add(ClusterObject object) {
    objects.add(object);
  }
}
