package dev.headroom.kubernetes.internal.decode.workloads;

import dev.headroom.core.Labels;
import dev.headroom.core.Owner;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One row of the table of kinds: how to turn an operator's object into plain controllers, each with
 * one template and one count.
 */
public final class WorkloadKind {
  static final Kind KIND =
      Kind.of(
          Kind.OWN_VERSION,
          "WorkloadKind",
          "",
          "spec!{group kinds let labels scaleField unsimulated!{if reason} scales!{kind name to}"
              + " pods!{each let if name replicas template claims unsimulated!{if reason}"
              + " gang!{$if name size minimum ownMinimum}}}",
          (object, into) -> {});

  private record Caveat(@Nullable Expression condition, Stencil reason) {}

  private record Scaling(Expression kind, Expression name, Expression to) {}

  private record PodSet(
      @Nullable Expression each,
      List<Map.Entry<String, Stencil>> names,
      @Nullable Expression condition,
      Stencil name,
      Expression replicas,
      Stencil template,
      String place,
      @Nullable Stencil claims,
      @Nullable Stencil gang,
      List<Caveat> caveats) {}

  private final List<Map.Entry<String, Stencil>> names;
  private final Stencil labels;
  private final String scaleField;
  private final List<Caveat> caveats;
  private final @Nullable Scaling scaling;
  private final List<PodSet> podSets;

  WorkloadKind(Value spec) {
    Value scales = spec.get("scales");
    if (!scales.isPresent() && !spec.has("unsimulated")) {
      spec.get("pods").required();
    }
    names = names(spec);
    labels = Stencil.of(spec.get("labels"));
    scaleField = spec.get("scaleField").text("replicas");
    caveats = caveats(spec);
    scaling =
        scales.isPresent()
            ? new Scaling(parse(scales, "kind"), parse(scales, "name"), parse(scales, "to"))
            : null;
    podSets = spec.get("pods").list(WorkloadKind::podSet);
  }

  private static PodSet podSet(Value set) {
    Value template = set.get("template");
    Value place = template.isMapping() ? template.get("$base") : template;
    return new PodSet(
        optional(set, "each"),
        names(set),
        optional(set, "if"),
        Stencil.of(set.get("name")),
        ExpressionParser.parse(set.get("replicas").text("1"), set.get("replicas")),
        Stencil.orExpression(template),
        place.isPresent() ? " at " + place.text() : "",
        set.has("claims") ? Stencil.orExpression(set.get("claims")) : null,
        set.has("gang") ? Stencil.of(set.get("gang")) : null,
        caveats(set));
  }

  private static List<Caveat> caveats(Value holder) {
    return holder
        .get("unsimulated")
        .list(each -> new Caveat(optional(each, "if"), Stencil.of(each.get("reason").required())));
  }

  private static List<Map.Entry<String, Stencil>> names(Value holder) {
    return holder.get("let").fields().stream()
        .map(field -> Map.entry(field.key(), Stencil.orExpression(field)))
        .toList();
  }

  private static Expression parse(Value holder, String key) {
    return ExpressionParser.parse(holder.get(key));
  }

  private static @Nullable Expression optional(Value holder, String key) {
    return Stencil.Mapping.optional(holder.get(key));
  }

  /** Returns the field of {@code spec} that an autoscaler sets. */
  public String scaleField() {
    return scaleField;
  }

  /**
   * Returns the workload that an autoscaler of this kind scales, or null if it is no autoscaler.
   */
  public @Nullable Owner target(Value object, ManifestIndex manifests) {
    if (scaling == null) {
      return null;
    }
    Scope scope = scope(object, manifests);
    return new Owner(
        scaling.kind().of(scope).required().text(), scaling.name().of(scope).required().text());
  }

  /** Returns the count to which an autoscaler of this kind takes a workload at the least. */
  public int scaled(Value object, ManifestIndex manifests, int current) {
    Scope scope = scope(object, manifests).with("current", Values.text(object, "" + current));
    return scaling == null
        ? current
        : scaling.to().of(scope).required().integer(0, 0, Integer.MAX_VALUE);
  }

  /** Returns the labels that the operator gives all of an object's pods. */
  public Labels labels(Value object, ManifestIndex manifests) {
    Value filled = labels.fill(scope(object, manifests));
    return filled.isMapping() ? filled.labels() : Labels.NONE;
  }

  /**
   * Returns a controller for each set of like pods, with any {@code gang} beside its spec, and
   * warns of what is left out.
   */
  public List<Value> controllers(Value object, ManifestIndex manifests) {
    Scope whole = scope(object, manifests);
    boolean warned = warn(caveats, whole);
    List<Value> controllers = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    boolean found = podSets.isEmpty();
    for (PodSet set : podSets) {
      for (Scope item : set.each() == null ? List.of(whole) : whole.each(set.each().of(whole))) {
        found = true;
        Scope scope = bound(set.names(), item);
        if (set.condition() != null && !set.condition().holds(scope)) {
          continue;
        }
        boolean explained = warn(set.caveats(), scope);
        Value template = set.template().fill(scope);
        if (template.get("spec").has("containers")) {
          controllers.add(controller(set, scope, name(set, scope, taken), template));
        } else if (!warned && !explained) {
          object.unsimulated("has no pod template" + set.place() + ", so those pods are left out");
          warned = true;
        }
      }
    }
    if (!found && !warned) {
      object.unsimulated("skipped: none of its pod templates is where this kind keeps them");
    }
    return controllers;
  }

  /** Gives the warnings that apply, and returns whether there were any. */
  private static boolean warn(List<Caveat> caveats, Scope scope) {
    boolean warned = false;
    for (Caveat caveat : caveats) {
      if (caveat.condition() == null || caveat.condition().holds(scope)) {
        scope.object().unsimulated(caveat.reason().fill(scope).text("is not simulated"));
        warned = true;
      }
    }
    return warned;
  }

  private static String name(PodSet set, Scope scope, Set<String> taken) {
    String part = set.name().fill(scope).text().toLowerCase(Locale.ROOT);
    String wanted = Templates.name(scope.object()) + (part.isEmpty() ? "" : "-" + part);
    String name = wanted;
    for (int number = 2; !taken.add(name); number++) {
      name = wanted + "-" + number;
    }
    return name;
  }

  private Value controller(PodSet set, Scope scope, String name, Value template) {
    Value object = scope.object();
    Value common = labels.fill(scope);
    Value labelled =
        common.isMapping() ? Values.with(template, common, "metadata", "labels") : template;
    Value metadata =
        Values.mapping(
            object,
            Map.of(
                "name", Values.text(object, name),
                "namespace", Values.text(object, object.namespace())));
    Value spec =
        Values.mapping(
            object,
            Map.of(
                "replicas",
                set.replicas().of(scope).required(),
                "template",
                labelled,
                "volumeClaimTemplates",
                set.claims() == null ? Values.absent(object) : set.claims().fill(scope)));
    return Values.mapping(
        object,
        Map.of(
            "apiVersion",
            object.get("apiVersion"),
            "kind",
            object.get("kind"),
            "metadata",
            metadata,
            "gang",
            set.gang() == null ? Values.absent(object) : set.gang().fill(scope),
            "spec",
            spec));
  }

  private Scope scope(Value object, ManifestIndex manifests) {
    return bound(names, new Scope(object, manifests, Map.of()));
  }

  private static Scope bound(List<Map.Entry<String, Stencil>> names, Scope outer) {
    Scope scope = outer;
    for (Map.Entry<String, Stencil> name : names) {
      scope = scope.with(name.getKey(), name.getValue().fill(scope));
    }
    return scope;
  }
}
