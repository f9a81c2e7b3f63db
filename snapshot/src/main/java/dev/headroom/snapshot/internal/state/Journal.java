package dev.headroom.snapshot.internal.state;

import dev.headroom.snapshot.internal.nodes.Misuse;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;

/**
 * How to undo each change since the outermost open fork. A fork is a position in the journal, so a
 * commit only forgets that position, and its changes remain the outer fork's to undo.
 */
public final class Journal {
  private final List<Runnable> undoings = new ArrayList<>();
  private final IntArrayList forks = new IntArrayList();

  public int depth() {
    return forks.size();
  }

  public void fork() {
    forks.push(undoings.size());
  }

  public void revert() {
    int position = close("revert");
    for (int last = undoings.size() - 1; last >= position; last--) {
      undoings.remove(last).run();
    }
  }

  public void commit() {
    close("commit");
    if (forks.isEmpty()) {
      undoings.clear();
    }
  }

  private int close(String action) {
    if (forks.isEmpty()) {
      throw Misuse.noFork(action);
    }
    return forks.popInt();
  }

  /** Runs something when the change just made is undone. */
  public void record(Runnable undoing) {
    if (!forks.isEmpty()) {
      undoings.add(undoing);
    }
  }
}
