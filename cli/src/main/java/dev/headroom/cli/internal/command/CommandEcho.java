package dev.headroom.cli.internal.command;

import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** A command line as a page shows it: fit to paste into a shell, and without credentials. */
final class CommandEcho {
  private static final String HIDDEN = "HIDDEN";

  /** Flags that give a credential, or say where one is kept. */
  private static final Pattern SECRET_FLAG =
      Pattern.compile("--(kubeconfig|[a-z-]*(token|password|secret|key)[a-z-]*)");

  private static final Pattern USER_OF_URL = Pattern.compile("(?<=://)[^/]*(?=@)");
  private static final Pattern UNQUOTED = Pattern.compile("[\\w@%+=:,./-]+");

  private CommandEcho() {}

  static String of(String program, List<String> args) {
    StringJoiner line = new StringJoiner(" ").add(program);
    boolean secret = false;
    for (String arg : args) {
      String flag = arg.split("=", 2)[0];
      boolean names = SECRET_FLAG.matcher(flag).matches();
      String shown =
          secret
              ? HIDDEN
              : names && !flag.equals(arg)
                  ? flag + "=" + HIDDEN
                  : USER_OF_URL.matcher(arg).replaceAll(HIDDEN);
      secret = names && flag.equals(arg);
      line.add(UNQUOTED.matcher(shown).matches() ? shown : "'" + shown.replace("'", "'\\''") + "'");
    }
    return line.toString();
  }
}
