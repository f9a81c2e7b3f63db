package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.core.Controller;
import dev.headroom.core.Image;
import dev.headroom.core.PodSpec;
import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Sums up a whole pod template, so that a manifest's can be compared with a running workload's
 * without keeping either. What the API server fills in is left out. A default that is not listed
 * here makes the two differ, and the workload then counts as changed, which is the safe side.
 */
public final class TemplateDigest {
  /** The field of a workload's spec that holds the digest, in dumps too. */
  public static final String FIELD = "headroomTemplateDigest";

  private static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          Map.entry("apiVersion", "v1"),
          Map.entry("defaultMode", "420"),
          Map.entry("divisor", "0"),
          Map.entry("dnsPolicy", "ClusterFirst"),
          Map.entry("expirationSeconds", "3600"),
          Map.entry("failureThreshold", "3"),
          Map.entry("hostIPC", "false"),
          Map.entry("hostNetwork", "false"),
          Map.entry("hostPID", "false"),
          Map.entry("initialDelaySeconds", "0"),
          Map.entry("path", "/"),
          Map.entry("periodSeconds", "10"),
          Map.entry("protocol", "TCP"),
          Map.entry("readOnly", "false"),
          Map.entry("scheme", "HTTP"),
          Map.entry("schedulerName", PodSpec.DEFAULT_SCHEDULER),
          Map.entry("successThreshold", "1"),
          Map.entry("terminationGracePeriodSeconds", "30"),
          Map.entry("terminationMessagePath", "/dev/termination-log"),
          Map.entry("terminationMessagePolicy", "File"),
          Map.entry("timeoutSeconds", "1"),
          Map.entry("volumeMode", "Filesystem"));

  /** Applying a manifest leaves these as they are. */
  private static final Set<String> IGNORED =
      Set.of(Controller.TEMPLATE_HASH, "kubectl.kubernetes.io/restartedAt");

  /** Their keys are the user's, so none has a default. */
  private static final Set<String> FREE_FORM =
      Set.of("labels", "annotations", "nodeSelector", "matchLabels", "volumeAttributes");

  private static final Set<String> MEANT_WHEN_EMPTY =
      Set.of("labelSelector", "namespaceSelector", "emptyDir");

  private static final Set<String> AMOUNTS = Set.of("requests", "limits", "overhead");

  private TemplateDigest() {}

  /** Returns a workload with the digest of its template, unless it has one or has no template. */
  public static Value addedTo(Value workload) {
    Value spec = workload.get("spec");
    if (!spec.has("template") || spec.has(FIELD)) {
      return workload;
    }
    String digest = Image.format(Image.idOf(canonical(spec.get("template"), "")));
    return Values.with(workload, Values.text(spec, digest), "spec", FIELD);
  }

  /** Returns a text that is empty for a value that says nothing. */
  private static String canonical(Value value, String parentKey) {
    if (value.isList()) {
      List<String> elements = value.list(each -> quoted(canonical(each, value.key())));
      return elements.isEmpty() ? "" : elements.toString();
    }
    if (!value.isMapping()) {
      return scalar(value, parentKey);
    }
    Map<String, String> fields = new TreeMap<>();
    for (Value field : value.fields()) {
      String text = IGNORED.contains(field.key()) ? "" : canonical(field, value.key());
      boolean counts =
          FREE_FORM.contains(value.key())
              ? field.isPresent() && !IGNORED.contains(field.key())
              : !text.isEmpty() && !text.equals(defaultOf(field, value));
      if (counts) {
        fields.put(
            field.key().equals("serviceAccount") ? "serviceAccountName" : field.key(),
            quoted(text));
      }
    }
    return fields.isEmpty() && !MEANT_WHEN_EMPTY.contains(value.key()) ? "" : fields.toString();
  }

  private static String quoted(String text) {
    return text.length() + ":" + text;
  }

  private static @Nullable String defaultOf(Value field, Value holder) {
    return switch (field.key()) {
      case "imagePullPolicy" -> {
        String image = canonical(holder.get("image"), "");
        yield Image.idOf(image) != Image.idOfWanted(image) || image.endsWith(":latest")
            ? "Always"
            : "IfNotPresent";
      }
      // On an init container it makes a sidecar.
      case "restartPolicy" -> holder.has("containers") ? "Always" : null;
      default -> DEFAULTS.get(field.key());
    };
  }

  private static String scalar(Value value, String parentKey) {
    try {
      if (AMOUNTS.contains(parentKey) || value.key().equals("sizeLimit")) {
        return value.quantity().decimal().stripTrailingZeros().toString();
      }
      return value.key().equals("defaultMode") || value.key().equals("mode")
          ? Long.toString(value.longInteger(0))
          : value.text();
    } catch (InvalidInputException notANumber) {
      // Whatever reads the field reports that.
      return value.text();
    }
  }
}
