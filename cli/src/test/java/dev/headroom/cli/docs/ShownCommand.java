package dev.headroom.cli.docs;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@code headroom} command line from a code block, with the lines shown under it. */
record ShownCommand(List<String> args, int status, List<String> output) {
  private static final Pattern START =
      Pattern.compile("(?:^\\$ |^\\s*|\\| |<\\()(?:\\w+=\\S+ )*(?:\\./|kubectl )?headroom (.*)");
  private static final Pattern WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|[^\\s'\")])+");
  private static final Pattern EXITS = Pattern.compile("# exits (\\d)");

  /** Finds the commands in a block; in a transcript, only those after a prompt. */
  static List<ShownCommand> in(String block, boolean transcript) {
    List<ShownCommand> commands = new ArrayList<>();
    List<String> output = new ArrayList<>();
    for (String line : block.replace("\\\n", " ").lines().toList()) {
      if (transcript && !line.startsWith("$ ")) {
        output.add(line);
        continue;
      }
      output = new ArrayList<>();
      Matcher start = START.matcher(line);
      if (start.find()) {
        Matcher exits = EXITS.matcher(line);
        int status = exits.find() ? Integer.parseInt(exits.group(1)) : 0;
        commands.add(new ShownCommand(words(start.group(1)), status, output));
      }
    }
    return commands;
  }

  private static List<String> words(String line) {
    return WORD.matcher(line)
        .results()
        .map(word -> word.group())
        .takeWhile(word -> !word.matches("[|>#&].*|2>.*"))
        .map(word -> word.replaceAll("['\"]", ""))
        .toList();
  }

  /** Returns the output as a pattern, in which a line {@code ...} stands for any lines. */
  Pattern outputPattern() {
    StringBuilder regex = new StringBuilder();
    for (String line : String.join("\n", output).stripTrailing().lines().toList()) {
      regex.append(line.strip().equals("...") ? "(?s:.*?)(?m:^|\\z)" : Pattern.quote(line + "\n"));
    }
    return Pattern.compile(regex.isEmpty() ? "(?s).*" : regex.toString());
  }

  @Override
  public String toString() {
    return "headroom " + String.join(" ", args);
  }
}
