package dev.headroom.kubernetes.internal.live;

import dev.headroom.kubernetes.internal.transport.Api;
import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a server's version, which changes when its control plane is upgraded. Thread-safe. */
public final class VersionPoll {
  private static final Logger LOG = LoggerFactory.getLogger(VersionPoll.class);
  private static final Duration BETWEEN_ANSWERS = Duration.ofMinutes(1);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(5);

  private final Thread thread;
  private volatile boolean asked;

  public VersionPoll(Api api, MirrorFeed feed) {
    thread = new Thread(() -> poll(api, feed), "headroom-version");
    thread.setDaemon(true);
  }

  /** Starts, unless it has. Only one thread may call this. */
  public void start() {
    if (thread.getState() == Thread.State.NEW) {
      thread.start();
    }
  }

  /** Returns whether the server has answered or failed once. */
  public boolean hasAsked() {
    return asked;
  }

  public void stop() {
    thread.interrupt();
  }

  private void poll(Api api, MirrorFeed feed) {
    try {
      while (true) {
        Duration pause = BETWEEN_ANSWERS;
        try {
          feed.serverRuns(ServerVersion.ask(api));
        } catch (IOException | RuntimeException e) {
          if (Thread.currentThread().isInterrupted()) {
            return;
          }
          if (!asked) {
            LOG.warn("cannot ask the server's version: {}; trying again", e.getMessage());
          }
          pause = AFTER_FAILURE;
        }
        asked = true;
        Thread.sleep(pause.toMillis());
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }
}
