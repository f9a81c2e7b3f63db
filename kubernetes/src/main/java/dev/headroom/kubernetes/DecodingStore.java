package dev.headroom.kubernetes;

import dev.headroom.core.ClusterObject;
import dev.headroom.kubernetes.internal.decode.Kind;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An informer's store that hands each object to the feed at once, and keeps only its name. So
 * memory follows the model, and an informer that has synced has no events still in a queue.
 */
final class DecodingStore implements ItemStore<GenericKubernetesResource> {
  private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

  private final Kind kind;
  private final MirrorFeed feed;

  /** What each object became, apart from nodes and pods, which the mirror finds by name. */
  private final Map<String, List<ClusterObject>> decoded = new ConcurrentHashMap<>();

  DecodingStore(Kind kind, MirrorFeed feed) {
    this.kind = kind;
    this.feed = feed;
  }

  @Override
  public String getKey(GenericKubernetesResource object) {
    ObjectMeta metadata = object.getMetadata();
    return Objects.requireNonNullElse(metadata.getNamespace(), "") + "/" + metadata.getName();
  }

  @Override
  public @Nullable GenericKubernetesResource put(String key, GenericKubernetesResource object) {
    // The items of a list come without these.
    object.setApiVersion(kind.apiVersion());
    object.setKind(kind.name());
    object.getMetadata().setManagedFields(null);
    decoded.put(key, feed.put(SERIALIZATION.asJson(object), decoded.getOrDefault(key, List.of())));
    return null;
  }

  @Override
  public @Nullable GenericKubernetesResource remove(String key) {
    List<ClusterObject> objects = decoded.remove(key);
    if (objects != null) {
      ObjectMeta metadata = stub(key).getMetadata();
      feed.remove(kind, metadata.getNamespace(), metadata.getName(), objects);
    }
    return null;
  }

  @Override
  public Stream<String> keySet() {
    return decoded.keySet().stream();
  }

  /** After a new listing, the informer removes those of these that it did not meet. */
  @Override
  public Stream<GenericKubernetesResource> values() {
    return keySet().map(DecodingStore::stub);
  }

  @Override
  public int size() {
    return decoded.size();
  }

  @Override
  public @Nullable GenericKubernetesResource get(String key) {
    return decoded.containsKey(key) ? stub(key) : null;
  }

  @Override
  public boolean isFullState() {
    return false;
  }

  private static GenericKubernetesResource stub(String key) {
    ObjectMeta metadata = new ObjectMeta();
    metadata.setNamespace(key.substring(0, key.indexOf('/')));
    metadata.setName(key.substring(key.indexOf('/') + 1));
    GenericKubernetesResource stub = new GenericKubernetesResource();
    stub.setMetadata(metadata);
    return stub;
  }
}
