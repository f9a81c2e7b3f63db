package dev.headroom.kubernetes.internal.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.decode.Kind;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Makes what it safely can of a live object that cannot be decoded, as when the cluster is newer
 * than Headroom. Dropping a pod would show its room as free, and keeping a node's last state would
 * hide its new taint.
 *
 * <p>The object is built up again from its name, one field at a time. A field that the decoder
 * refuses is built up in the same way, so only the faulty leaves are lost, whichever they are.
 */
final class Salvage {
  /** More than any node has, yet thousands of them add up within 64 bits, in thousandths too. */
  private static final String EVERYTHING = "256Ti";

  private static final String EVERY_CORE = "1M";

  /** A pod's amount of a resource. Paths leave out the indexes of lists. */
  private static final Pattern AMOUNT =
      Pattern.compile(".*\\.(requests|limits|overhead|allocatedResources)\\..+");

  /** Without one of these, nothing tells what a pod holds. */
  private static final Pattern HOLDINGS =
      Pattern.compile(
          "\\.spec(\\.overhead|(\\.containers|\\.initContainers)?(\\.resources(\\.requests)?)?)");

  /** A pod that needs one of these fits nowhere without it, but might fit wrongly with a part. */
  private static final Set<String> SAFER_ABSENT =
      Set.of(
          "PersistentVolume",
          "PersistentVolumeClaim",
          "StorageClass",
          "CSIStorageCapacity",
          "DeviceClass",
          "ResourceSlice",
          "ResourceClaimTemplate");

  private final Kind kind;
  private final ObjectDecoder decoder;
  private final ObjectNode kept;
  private boolean holdingsLost;

  private Salvage(Kind kind, ObjectDecoder decoder, ObjectNode kept) {
    this.kind = kind;
    this.decoder = decoder;
    this.kept = kept;
  }

  static boolean suits(Kind kind) {
    return !SAFER_ABSENT.contains(kind.name());
  }

  /** Says what becomes of such an object, for the log. */
  static String outcome(Kind kind) {
    if (kind.equals(Kinds.POD)) {
      return "the pod still holds its room";
    }
    if (kind.equals(Kinds.NODE)) {
      return "the node takes no more pods";
    }
    return suits(kind) ? "the rest of it applies" : "answers leave it out";
  }

  static ObjectDecoder.Result decode(Kind kind, ObjectNode object, ObjectDecoder decoder) {
    ObjectNode kept = object.objectNode().put("apiVersion", kind.apiVersion());
    kept.put("kind", kind.name()).putObject("metadata").set("name", object.at("/metadata/name"));
    Salvage salvage = new Salvage(kind, decoder, kept);
    salvage.keepFields(kept.withObject("/metadata"), ".metadata", object.path("metadata"));
    ObjectNode rest = object.deepCopy().without("metadata");
    // A node without a status has no resources, but its labels and its pods still count.
    salvage.keepFields(kept, "", kind.equals(Kinds.NODE) ? rest.without("status") : rest);
    if (salvage.holdingsLost && kind.equals(Kinds.POD)) {
      kept.withObject("/spec/overhead").put("cpu", EVERY_CORE).put("memory", EVERYTHING);
    }
    return decoder.decode(kept);
  }

  /** Single values go first, since they are what the others need to be valid. */
  private void keepFields(ObjectNode into, String path, JsonNode from) {
    from.properties().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.comparing(JsonNode::isContainerNode)))
        .forEach(
            field -> keep(into, path + "." + field.getKey(), field.getKey(), field.getValue()));
  }

  private void keep(ObjectNode parent, String path, String key, JsonNode value) {
    parent.set(key, value.deepCopy());
    if (decodes()) {
      return;
    }
    if (kind.equals(Kinds.POD) && AMOUNT.matcher(path).matches()) {
      parent.put(key, key.equals("cpu") ? EVERY_CORE : EVERYTHING);
    } else if (path.equals(".spec.initContainers.restartPolicy")) {
      // It may run beside the others, and then its requests add to theirs.
      parent.put(key, "Always");
    } else if (value.isObject()) {
      keepFields(parent.putObject(key), path, value);
    } else if (value.isArray()) {
      keepElements(parent.putArray(key), path, value);
    }
    if (!decodes()) {
      parent.remove(key);
    }
    holdingsLost |= HOLDINGS.matcher(path).matches() && parent.path(key).isEmpty();
  }

  private void keepElements(ArrayNode into, String path, JsonNode from) {
    for (JsonNode element : from) {
      int index = into.size();
      into.add(element.<JsonNode>deepCopy());
      if (!decodes() && element.isObject()) {
        into.remove(index);
        keepFields(into.addObject(), path, element);
      }
      if (!decodes()) {
        into.remove(index);
        holdingsLost |= HOLDINGS.matcher(path).matches();
      }
    }
  }

  private boolean decodes() {
    return decoder.decode(kept).fault() == null;
  }
}
