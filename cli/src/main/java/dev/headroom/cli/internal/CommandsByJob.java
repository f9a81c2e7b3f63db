package dev.headroom.cli.internal;

import picocli.CommandLine.Help;
import picocli.CommandLine.Help.Column;
import picocli.CommandLine.Help.TextTable;
import picocli.CommandLine.IHelpSectionRenderer;

/** Lists the commands in help, under a heading for each job. */
final class CommandsByJob implements IHelpSectionRenderer {
  @Override
  public String render(Help help) {
    int indent = 4 + Commands.NAMES.stream().mapToInt(String::length).max().orElse(0);
    StringBuilder text = new StringBuilder();
    for (Commands.Job job : Commands.JOBS) {
      TextTable table =
          TextTable.forColumns(
              help.colorScheme(),
              new Column(indent, 2, Column.Overflow.SPAN),
              new Column(
                  help.commandSpec().usageMessage().width() - indent, 0, Column.Overflow.WRAP));
      table.indentWrappedLines = 0;
      for (String name : job.names()) {
        Help command = help.subcommands().get(name);
        if (command != null) {
          table.addRowValues(
              help.colorScheme().commandText(name),
              help.colorScheme().text(command.commandSpec().usageMessage().description()[0]));
        }
      }
      text.append(
          table.rowCount() == 0 ? "" : help.createHeading("%n%s:%n", job.heading()) + table);
    }
    return text.toString();
  }
}
