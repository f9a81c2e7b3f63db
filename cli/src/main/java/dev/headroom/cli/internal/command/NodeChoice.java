package dev.headroom.cli.internal.command;

import dev.headroom.core.LabelSelector;
import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.KubernetesReader;
import picocli.CommandLine.TypeConversionException;

/** A flag's label selector for nodes, with its text as the user typed it. */
public record NodeChoice(String text, LabelSelector selector) {
  /** Parses a selector as {@code kubectl -l} takes it. */
  public static NodeChoice parse(String text) {
    if (text.isBlank()) {
      throw new TypeConversionException("an empty selector would select every node");
    }
    try {
      return new NodeChoice(text, KubernetesReader.parseSelector(text));
    } catch (InvalidInputException e) {
      throw new TypeConversionException(String.valueOf(e.getMessage()));
    }
  }
}
