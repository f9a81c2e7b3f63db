package dev.headroom.kubernetes.internal.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.core.ClusterObject;
import dev.headroom.kubernetes.internal.decode.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decodes one kind's objects into the feed, and remembers only what it takes to remove them again.
 * One thread writes to it.
 */
public final class KindStore {
  private static final Logger LOG = LoggerFactory.getLogger(KindStore.class);

  /** One unknown value may be in every pod of a cluster. */
  private static final int MOST_NAMED = 20;

  public record Name(String namespace, String name) {
    public static Name of(JsonNode object) {
      JsonNode metadata = object.path("metadata");
      return new Name(
          metadata.path("namespace").asText("").intern(), metadata.path("name").asText(""));
    }
  }

  private final Kind kind;
  private final MirrorFeed feed;
  private final ObjectDecoder decoder;

  /** What each object became, apart from nodes and pods, which the feed finds by name. */
  private final Map<Name, List<ClusterObject>> known = new HashMap<>();

  private final Set<Name> undecodable = ConcurrentHashMap.newKeySet();

  public KindStore(Kind kind, MirrorFeed feed) {
    this.kind = kind;
    this.feed = feed;
    this.decoder = new ObjectDecoder(kind);
  }

  /** Applies an object's new state. */
  public Name put(JsonNode item) {
    Name name = Name.of(item);
    // The items of a list come without these.
    ObjectNode object =
        ((ObjectNode) item).put("apiVersion", kind.apiVersion()).put("kind", kind.name());
    object.withObject("/metadata").remove("managedFields");
    ObjectDecoder.Result result = decoder.decode(object);
    if (result.fault() == null) {
      undecodable.remove(name);
    } else {
      if (undecodable.add(name) && undecodable.size() <= MOST_NAMED) {
        LOG.warn("{}; {}", result.fault(), Salvage.outcome(kind));
      }
      result = Salvage.suits(kind) ? Salvage.decode(kind, object, decoder) : result;
    }
    feed.put(result, known.getOrDefault(name, List.of()));
    known.put(name, result.objects());
    return name;
  }

  public void remove(Name name) {
    undecodable.remove(name);
    List<ClusterObject> before = known.remove(name);
    if (before != null) {
      feed.remove(kind, name.namespace(), name.name(), before);
    }
  }

  /** Removes whatever a new list did not have. */
  void retain(Set<Name> listed) {
    known.keySet().stream().filter(name -> !listed.contains(name)).toList().forEach(this::remove);
  }

  boolean isEmpty() {
    return known.isEmpty();
  }

  /** Any thread may ask. */
  public int undecodable() {
    return undecodable.size();
  }
}
