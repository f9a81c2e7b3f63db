package dev.headroom.estimator.internal.lifecycle;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Tells the labels that a group's nodes share from those of which each has its own value. */
public final class NodeLabels {
  private static final Pattern NAMES_A_SET =
      Pattern.compile(".*(pool|group|role|type|zone|region|rack)[^/]*");
  private static final Pattern NAMES_ONE_NODE =
      Pattern.compile("(.*[/.])?((node|instance|machine)-?id|node-?name|hostname)");
  private static final Pattern NAMES_A_PLACE = Pattern.compile(".*(zone|region)(-id)?");

  private NodeLabels() {}

  /** Returns whether a key names a zone or a region, to which volumes may be tied. */
  public static boolean isPlace(String key) {
    return NAMES_A_PLACE.matcher(key).matches();
  }

  /** Returns the labels that all of some nodes have with one value, and that are no node's own. */
  public static Labels shared(List<Node> nodes) {
    if (nodes.isEmpty()) {
      return Labels.NONE;
    }
    Node first = nodes.get(0);
    return first
        .labels()
        .only(
            key ->
                (nodes.size() > 1 || !isOwn(key, first))
                    && nodes.stream()
                        .allMatch(
                            node ->
                                Objects.equals(node.labels().get(key), first.labels().get(key))));
  }

  /** Returns the keys that all of some nodes have, each with a value of its own. */
  public static Set<String> perNode(List<Node> nodes) {
    Set<String> keys = new TreeSet<>();
    for (String key : nodes.isEmpty() ? Set.<String>of() : nodes.get(0).labels().keySet()) {
      Set<String> values = new HashSet<>();
      if (nodes.stream()
              .allMatch(
                  node -> node.labels().containsKey(key) && values.add(node.labels().get(key)))
          && (nodes.size() > 1 || isOwn(key, nodes.get(0)))) {
        keys.add(key);
      }
    }
    return keys;
  }

  /** Returns whether a label names this very node, as far as one node can show. */
  public static boolean isOwn(String key, Node node) {
    String value = node.labels().get(key);
    if (key.equals(Labels.HOSTNAME)) {
      return true;
    }
    boolean isName =
        node.name().equals(value)
            || (value != null && value.equals(node.labels().get(Labels.HOSTNAME)));
    // Thousands of groups ask this of every label, and the pattern is slow to fail.
    boolean mayNameOne = key.endsWith("id") || key.endsWith("name");
    return (mayNameOne && NAMES_ONE_NODE.matcher(key).matches())
        || (isName && !NAMES_A_SET.matcher(key).matches());
  }
}
