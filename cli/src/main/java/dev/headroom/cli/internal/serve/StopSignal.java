package dev.headroom.cli.internal.serve;

import dev.headroom.cli.internal.terminal.ExitStatus;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Turns SIGTERM and SIGINT into an interrupt of the thread that made this, and ends the process
 * with status 0 once that thread has closed it.
 */
public final class StopSignal implements AutoCloseable {
  /** Within the 30 seconds that Kubernetes allows by default. */
  private static final Duration LONGEST_STOP = Duration.ofSeconds(20);

  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread owner = Thread.currentThread();
  private final Thread hook = new Thread(this::stop, "headroom-stop");

  public StopSignal() {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Returns once the thread is interrupted, with the flag cleared so that it can still wait. */
  public void await() {
    while (!Thread.interrupted()) {
      LockSupport.park(this);
    }
  }

  private void stop() {
    owner.interrupt();
    try {
      if (closed.await(LONGEST_STOP.toSeconds(), TimeUnit.SECONDS)) {
        Runtime.getRuntime().halt(ExitStatus.ANSWERED);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException alreadyStopping) {
      closed.countDown();
    }
  }
}
