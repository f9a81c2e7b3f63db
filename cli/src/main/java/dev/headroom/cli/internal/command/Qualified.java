package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Report;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * An answer that leaves something out.
 *
 * @param allowed whether it may pass all the same
 */
record Qualified(Report answer, List<String> unsimulated, boolean allowed) implements Report {
  @Override
  public boolean passes() {
    return allowed && answer.passes();
  }

  @Override
  public int screens() {
    return answer.screens();
  }

  @Override
  public Page page() {
    Page page = answer.page();
    List<String> notes = new ArrayList<>(page.notes());
    notes.add(
        "This answer is incomplete: see the first "
            + (unsimulated.size() == 1 ? "warning" : unsimulated.size() + " warnings")
            + (allowed ? "." : ". --check fails on that, unless --allow-unsimulated is given."));
    return new Page(page.answer(), notes, page.tables());
  }

  @Override
  public Fields fields() {
    return answer.fields().put("unsimulated", unsimulated);
  }

  @Override
  public void writeGauges(List<String> warnings, OutputStream out) throws IOException {
    answer.writeGauges(warnings, out);
  }
}
