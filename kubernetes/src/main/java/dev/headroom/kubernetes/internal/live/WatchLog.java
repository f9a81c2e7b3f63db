package dev.headroom.kubernetes.internal.live;

import static java.util.Objects.requireNonNull;

import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.live.Contact.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs a watch's troubles when they begin and end, and an outage again while it lasts. Not
 * thread-safe.
 */
public final class WatchLog {
  private static final Logger LOG = LoggerFactory.getLogger(WatchLog.class);
  private static final Duration BETWEEN_REMINDERS = Duration.ofSeconds(30);

  /** The kinds that have been named in a warning, with what was said. */
  private final Map<Kind, String> said = new HashMap<>();

  private boolean outage;
  private long remindedAt;
  private String publishingFailure = "";

  public void changes(Map<Kind, Contact.Report> reports) {
    List<Kind> lost = new ArrayList<>();
    reports.forEach(
        (kind, report) -> {
          if (report.state() == State.LOST) {
            lost.add(kind);
          } else {
            change(kind, report);
          }
        });
    // An outage takes every kind with it, and gets one line for them all.
    long now = System.nanoTime();
    if (!lost.isEmpty() && (!outage || now - remindedAt > BETWEEN_REMINDERS.toNanos())) {
      Contact.Report first = requireNonNull(reports.get(lost.get(0)));
      LOG.warn(
          "cannot watch {}{}: {}; answers come from a stale state, {} s old",
          lost.get(0).plural(),
          lost.size() == 1 ? "" : " and " + (lost.size() - 1) + " more kinds",
          first.problem(),
          first.age().toSeconds());
      remindedAt = now;
    } else if (lost.isEmpty() && outage) {
      LOG.info("following the cluster again");
    }
    outage = !lost.isEmpty();
  }

  private void change(Kind kind, Contact.Report report) {
    if (report.problem().isEmpty()) {
      if (said.remove(kind) != null) {
        LOG.info("{} are no longer missing", kind.plural());
      }
      return;
    }
    String line =
        ("cannot watch " + kind.plural() + ": " + report.problem())
            + (report.state() == State.STARTING
                ? "; trying again"
                : report.age().isZero()
                    ? "; answers leave them out"
                    : "; answers use their last state");
    if (!line.equals(said.put(kind, line))) {
      LOG.warn("{}", line);
    }
  }

  public void cannotPublish(RuntimeException failure) {
    if (!failure.toString().equals(publishingFailure)) {
      publishingFailure = failure.toString();
      LOG.error("cannot publish the cluster's changes; answers come from a stale state", failure);
    }
  }
}
