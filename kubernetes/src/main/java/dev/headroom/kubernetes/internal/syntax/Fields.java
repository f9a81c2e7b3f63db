package dev.headroom.kubernetes.internal.syntax;

import dev.headroom.core.NodeGroup;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a kind that are read. All others are skipped unbuilt, and a dump holds only these.
 *
 * <p>They are written as names with their own fields in braces, as in {@code "spec{replicas
 * selector}"}. A list takes the fields of its elements, a name without braces takes all beneath it,
 * and a name given twice takes the fields of both. Three marks steer the warnings:
 *
 * <ul>
 *   <li><code>name!{...}</code>: any other key here is pointed out;
 *   <li><code>name?{...}</code>: another key is pointed out if it looks misspelt or misplaced;
 *   <li>{@code -name}: a rightful key that is not read.
 * </ul>
 *
 * <p>Of {@code annotations}, only those that bear on scheduling are read, and any that a plugin
 * asks for.
 */
public final class Fields {
  static final String UNLISTED = "unknown field, ignored; the fields here are ";

  static final Fields ALL = new Fields(Others.READ);

  private static final Fields ANNOTATIONS = new Fields(Others.READ_IF_SCHEDULING);

  private static final Set<String> ANNOTATION_KEYS =
      Set.of(
          NodeGroup.MEMBER_OF,
          "kubernetes.io/config.mirror",
          "autoscaling.keda.sh/paused",
          "autoscaling.keda.sh/paused-replicas",
          "scheduling.k8s.io/group-name",
          "scheduling.volcano.sh/group-name",
          "alpha.jobset.sigs.k8s.io/exclusive-topology",
          "leaderworkerset.sigs.k8s.io/exclusive-topology",
          "kueue.x-k8s.io/pod-group-total-count",
          "deployment.kubernetes.io/revision",
          "controller.kubernetes.io/pod-deletion-cost",
          "scheduler.alpha.kubernetes.io/node-selector",
          "scheduler.alpha.kubernetes.io/defaultTolerations",
          "openshift.io/node-selector",
          "sidecar.istio.io/inject",
          "linkerd.io/inject",
          "vault.hashicorp.com/agent-inject",
          "vpaUpdates",
          "pv.kubernetes.io/bind-completed",
          "volume.kubernetes.io/selected-node",
          "volume.beta.kubernetes.io/storage-class",
          "storageclass.kubernetes.io/is-default-class",
          "storageclass.beta.kubernetes.io/is-default-class");

  private enum Others {
    READ,
    READ_IF_SCHEDULING,
    SKIPPED,
    DOUBTED,
    REPORTED
  }

  private final Map<String, Fields> named = new LinkedHashMap<>();
  private final Set<String> unread = new HashSet<>();
  private Others others;
  private Predicate<String> moreAnnotations = key -> false;

  private Fields(Others others) {
    this.others = others;
  }

  /** Parses the notation above. */
  public static Fields of(String notation) {
    Fields root = new Fields(Others.SKIPPED);
    if (root.parse(notation, 0) != notation.length()) {
      throw new IllegalArgumentException("unbalanced braces in " + notation);
    }
    return root;
  }

  /** Reads names up to a closing brace or the end, and returns where it stopped. */
  private int parse(String text, int start) {
    int at = start;
    while (at < text.length() && text.charAt(at) != '}') {
      int end = at;
      while (end < text.length() && " \n{}!?".indexOf(text.charAt(end)) < 0) {
        end++;
      }
      // The JSON parser interns keys too, which makes most comparisons one of references.
      String name = text.substring(at, end).intern();
      char mark = end < text.length() ? text.charAt(end) : ' ';
      at = name.isEmpty() ? end + 1 : end;
      if (mark == '{' || mark == '!' || mark == '?') {
        Fields child = named.get(name);
        if (child == null || child == ALL || child == ANNOTATIONS) {
          child = new Fields(Others.SKIPPED);
          named.put(name, child);
        }
        if (mark != '{') {
          child.others = mark == '!' ? Others.REPORTED : Others.DOUBTED;
        }
        at = child.parse(text, text.indexOf('{', end) + 1) + 1;
      } else if (name.startsWith("-")) {
        unread.add(name.substring(1));
      } else if (!name.isEmpty()) {
        named.putIfAbsent(name, name.equals("annotations") ? ANNOTATIONS : ALL);
      }
    }
    return at;
  }

  /** Returns a copy that reads further annotations. */
  public Fields keeping(Predicate<String> annotations) {
    if (this == ALL) {
      return this;
    }
    Fields copy = new Fields(others);
    copy.moreAnnotations = annotations;
    copy.unread.addAll(unread);
    named.forEach((name, child) -> copy.named.put(name, child.keeping(annotations)));
    return copy;
  }

  /** Returns the names that are read at this level. */
  public Set<String> names() {
    return Collections.unmodifiableSet(named.keySet());
  }

  /** Returns what is read beneath a key, or null if the key is skipped. */
  @Nullable Fields under(String key) {
    if (others == Others.READ) {
      return this;
    }
    if (others == Others.READ_IF_SCHEDULING) {
      return bearsOnScheduling(key) || moreAnnotations.test(key) ? ALL : null;
    }
    return named.get(key);
  }

  private static boolean bearsOnScheduling(String annotation) {
    return ANNOTATION_KEYS.contains(annotation)
        || annotation.startsWith("cluster-autoscaler.kubernetes.io/")
        || annotation.startsWith("karpenter.sh/")
        || annotation.startsWith("kueue.x-k8s.io/podset-")
        || annotation.contains("koordinator.sh/");
  }

  /** Returns whether a skipped key might deserve a warning. */
  boolean doubts(String key) {
    return (others == Others.DOUBTED || others == Others.REPORTED) && !unread.contains(key);
  }

  /** Returns the warning for a doubted key, or an empty string if it looks rightful. */
  String complaint(String key) {
    String meant = Spelling.nearest(key, named.keySet());
    if (meant != null) {
      return "unknown field, ignored; did you mean " + meant + "?";
    }
    if (Spelling.isSchedulingField(key)) {
      return "this field does not belong here and is ignored; check its indentation";
    }
    return others == Others.REPORTED ? UNLISTED + String.join(", ", named.keySet()) : "";
  }
}
