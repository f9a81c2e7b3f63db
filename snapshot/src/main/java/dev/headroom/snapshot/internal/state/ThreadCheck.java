package dev.headroom.snapshot.internal.state;

import dev.headroom.snapshot.ClusterView;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Supplier;

/**
 * Refuses a thread that would use a snapshot while another does, before it has changed anything. It
 * is a lock that throws where others wait. It is held only for a call or a question, so between
 * them a snapshot can pass to another thread, open forks and all.
 */
public final class ThreadCheck implements AutoCloseable {
  private static final VarHandle USER;

  static {
    try {
      USER = MethodHandles.lookup().findVarHandle(ThreadCheck.class, "user", long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("no field", e);
    }
  }

  /** The id of the thread that has entered; or minus the number that are copying; or 0. */
  private volatile long user;

  /** How often that thread has entered again. */
  private int nested;

  /** Enters a snapshot until the result is closed. One that keeps no indexes is not checked. */
  public static ThreadCheck enter(ClusterView snapshot) {
    return snapshot.unwrap(ThreadCheck.class).orElseGet(ThreadCheck::new).enter();
  }

  public ThreadCheck enter() {
    long self = Thread.currentThread().getId();
    if (user == self) {
      nested++;
    } else if (!USER.compareAndSet(this, 0L, self)) {
      throw inUse();
    }
    return this;
  }

  @Override
  public void close() {
    if (nested > 0) {
      nested--;
    } else {
      USER.setRelease(this, 0L);
    }
  }

  /** Before a plain read, which would see the other thread's simulated pods. */
  public void requireNoOther() {
    long present = user;
    if (present > 0 && present != Thread.currentThread().getId()) {
      throw inUse();
    }
  }

  /** Runs something that any number of threads may do at once, while no other has entered. */
  public <T> T copying(Supplier<T> copy) {
    long present;
    do {
      present = user;
      if (present > 0) {
        requireSelf(present);
        return copy.get();
      }
    } while (!USER.compareAndSet(this, present, present - 1));
    try {
      return copy.get();
    } finally {
      USER.getAndAdd(this, 1L);
    }
  }

  private static void requireSelf(long thread) {
    if (thread != Thread.currentThread().getId()) {
      throw inUse();
    }
  }

  private static IllegalStateException inUse() {
    return new IllegalStateException(
        "thread "
            + Thread.currentThread().getName()
            + " cannot use a snapshot that another thread is using; give each thread its own branch()");
  }
}
