package dev.headroom.kubernetes.internal.syntax;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects warnings in order, each once, and only counts those past a screenful. */
public final class Warnings {
  private static final int MOST = 100;

  private final Set<String> kept = new LinkedHashSet<>();
  private long dropped;

  public void add(String warning) {
    if (kept.size() < MOST) {
      kept.add(Source.printable(warning));
    } else if (!kept.contains(warning)) {
      dropped++;
    }
  }

  /** Returns the warnings, and forgets them. */
  public List<String> drain() {
    List<String> all = new ArrayList<>(kept);
    if (dropped > 0) {
      all.add("and " + dropped + " more warnings about the input");
    }
    kept.clear();
    dropped = 0;
    return all;
  }
}
