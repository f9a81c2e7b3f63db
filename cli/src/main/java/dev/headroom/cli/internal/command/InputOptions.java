package dev.headroom.cli.internal.command;

import java.util.Collection;

/** Flags that read input. As a mixin of a {@link Question}, they have a say in its check. */
public interface InputOptions {
  /** Returns the warnings so far about what answers leave out. */
  Collection<String> unsimulated();
}
