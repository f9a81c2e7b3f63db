package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Requirement;
import dev.headroom.core.Requirement.Operator;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes label and node selectors. Each constant gives the fields to put after a name. */
public final class SelectorDecoder {
  static final String REQUIREMENT = "!{key operator values}";
  public static final String LABELS = "!{matchLabels matchExpressions" + REQUIREMENT + "}";
  public static final String NODE_TERM =
      "!{matchExpressions" + REQUIREMENT + " matchFields" + REQUIREMENT + "}";
  public static final String NODES = "!{nodeSelectorTerms" + NODE_TERM + "}";

  private static final String[] NODE_OPERATORS = {
    "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"
  };
  private static final String[] LABEL_OPERATORS = Arrays.copyOf(NODE_OPERATORS, 4);

  private SelectorDecoder() {}

  /** An absent selector matches nothing, and an empty one everything. */
  public static LabelSelector labels(Value selector) {
    if (!selector.isPresent()) {
      return LabelSelector.NOTHING;
    }
    List<Requirement> all =
        new ArrayList<>(LabelSelector.of(selector.get("matchLabels").labels()).requirements());
    for (Value each : selector.get("matchExpressions").list()) {
      all.add(requirement(each, "key"));
    }
    return selector.intern(LabelSelector.of(all));
  }

  /** Returns null, for all nodes, if the selector is absent. */
  public static @Nullable NodeSelector nodes(Value selector) {
    return selector.isPresent()
        ? new NodeSelector(
            selector.get("nodeSelectorTerms").required().list(SelectorDecoder::nodeTerm))
        : null;
  }

  public static NodeSelectorTerm nodeTerm(Value term) {
    for (Value field : term.get("matchFields").list()) {
      field.get("key").oneOf("", NodeSelectorTerm.NAME_FIELD);
    }
    return new NodeSelectorTerm(
        term.get("matchExpressions").list(each -> requirement(each, "key", NODE_OPERATORS)),
        term.get("matchFields").list(each -> requirement(each, "key", "In", "NotIn")));
  }

  public static Requirement requirement(Value requirement, String keyField) {
    return requirement(requirement, keyField, LABEL_OPERATORS);
  }

  private static Requirement requirement(Value requirement, String keyField, String... operators) {
    String key = requirement.get(keyField).required().sharedText();
    Operator operator =
        switch (requirement.get("operator").required().oneOf("", operators)) {
          case "In" -> Operator.IN;
          case "NotIn" -> Operator.NOT_IN;
          case "Exists" -> Operator.EXISTS;
          case "DoesNotExist" -> Operator.DOES_NOT_EXIST;
          case "Gt" -> Operator.GT;
          default -> Operator.LT;
        };
    if (!List.of(operators).contains(requirement.get("operator").text())) {
      // An operator that the reading has let pass. Its values may mean anything.
      return Requirement.in(key, "");
    }
    Value values = requirement.get("values");
    if (operator == Operator.IN || operator == Operator.NOT_IN) {
      values.required();
    }
    return values.check(() -> new Requirement(key, operator, values.texts()));
  }
}
