package dev.headroom.kubernetes.internal.decode.policy;

import dev.headroom.core.Labels;
import dev.headroom.core.Namespace;
import dev.headroom.core.Requirement;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.SelectorDecoder;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.List;

/** Decodes namespaces and their quotas. */
public final class Policies {
  public static final Kind NAMESPACE =
      Kind.of(
          "v1",
          "Namespace",
          "namespaces",
          "metadata{labels annotations deletionTimestamp}",
          Policies::namespace);

  public static final Kind RESOURCE_QUOTA =
      Kind.of(
          "v1",
          "ResourceQuota",
          "resourcequotas",
          "spec!{hard scopes scopeSelector!{matchExpressions!{scopeName operator values}}}"
              + " status{hard used}",
          (object, into) -> into.add(quota(object)));

  private Policies() {}

  private static void namespace(Value object, Decoded into) {
    into.add(new Namespace(object.name(), object.get("metadata").get("labels").labels()));
    Labels annotations = object.get("metadata").get("annotations").labels();
    boolean terminating = object.get("metadata").has("deletionTimestamp");
    if (terminating || !annotations.isEmpty()) {
      into.add(new NamespacePolicy(object.name(), annotations, terminating));
    }
  }

  private static ResourceQuota quota(Value quota) {
    Value spec = quota.get("spec");
    Value status = quota.get("status");
    List<Requirement> scopes = new ArrayList<>();
    for (String scope : spec.get("scopes").texts()) {
      scopes.add(Requirement.exists(scope));
    }
    for (Value each : spec.get("scopeSelector").get("matchExpressions").list()) {
      scopes.add(SelectorDecoder.requirement(each, "scopeName"));
    }
    return new ResourceQuota(
        quota.namespace(),
        quota.name(),
        amounts(status.has("hard") ? status.get("hard") : spec.get("hard")),
        status.has("used") ? amounts(status.get("used")) : null,
        scopes);
  }

  /** CPU is in millicores under each of its names. */
  private static Resources amounts(Value written) {
    return written.bounds("requests.cpu", "limits.cpu");
  }
}
