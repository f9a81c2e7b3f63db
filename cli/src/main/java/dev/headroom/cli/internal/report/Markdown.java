package dev.headroom.cli.internal.report;

import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Keeps text as text in Markdown. Backslashes would not do: GitHub finds mentions, references,
 * emoji and addresses after it has removed them. It leaves code alone, so every doubtful word is
 * code.
 */
final class Markdown {
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(?i)(?!.*(www\\.|gh-\\d))(\\(?-?[A-Z]{0,3}\\$(?=\\d))?[\\p{L}\\p{N}.,;/(){}'\"%+=?!→€£¥-]+(:|:\\d\\d)?");

  /** What starts a list, a rule or a heading's underline. */
  private static final Pattern STARTS_BLOCK = Pattern.compile("^([-+=]+|\\d+[.)])(?= |$)");

  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private Markdown() {}

  /** Returns text for a heading, or for within a line. */
  static String inline(String text) {
    return Arrays.stream(Escape.visible(text).split(" "))
        .filter(word -> !word.isEmpty())
        .map(word -> HARMLESS.matcher(word).matches() ? word : code(word))
        .collect(Collectors.joining(" "));
  }

  /** Returns text that may begin a paragraph or an item of a list. */
  static String block(String text) {
    return STARTS_BLOCK.matcher(inline(text)).replaceFirst("`$1`");
  }

  /** Returns text for a table, whose rows are split before code is recognised. */
  static String cell(String text) {
    return inline(text).replace("|", "\\|");
  }

  /** Returns text as one span of code. */
  static String code(String text) {
    String shown = Escape.visible(text);
    int longest =
        BACKTICKS
            .matcher(shown)
            .results()
            .map(MatchResult::group)
            .mapToInt(String::length)
            .max()
            .orElse(0);
    String fence = "`".repeat(longest + 1);
    String padding = longest == 0 ? "" : " ";
    return fence + padding + shown + padding + fence;
  }
}
