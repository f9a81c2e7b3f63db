package dev.headroom.estimator.fleet;

import dev.headroom.core.Owner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks several clusters at once, under one deadline, and merges the answers cluster by cluster. An
 * estimator that fails or hangs costs only its own answer.
 *
 * <p>Immutable and thread-safe. General estimators run on the calling thread, and all others on the
 * executor. If the calling thread is interrupted, a call throws {@link CancellationException}.
 */
public final class Fleet {
  private static final Logger LOG = LoggerFactory.getLogger(Fleet.class);

  private record Call(String cluster, String estimator, ToIntFunction<Duration> question) {}

  /** An answer, or with an error none. */
  private record Reply(Call call, int answer, @Nullable String error) {}

  private final List<Member> members;
  private final ExecutorService executor;
  private final Duration timeout;

  private Fleet(List<Member> members, ExecutorService executor, Duration timeout) {
    this.members = members;
    this.executor = executor;
    this.timeout = timeout;
  }

  /**
   * Returns a fleet.
   *
   * @param executor should grow as a cached pool does, since a hanging estimator holds a thread
   *     until the deadline; the caller shuts it down
   * @param timeout the time for all clusters together; Karmada allows 3 seconds
   * @throws IllegalArgumentException if two members have one name, or the timeout is not positive
   */
  public static Fleet of(List<Member> members, ExecutorService executor, Duration timeout) {
    Set<String> names = new HashSet<>();
    for (Member member : members) {
      if (!names.add(member.name())) {
        throw new IllegalArgumentException("two members are named " + member.name());
      }
    }
    if (timeout.isNegative() || timeout.isZero()) {
      throw new IllegalArgumentException("the timeout must be above 0, but is " + timeout);
    }
    return new Fleet(List.copyOf(members), executor, timeout);
  }

  /** Returns what each cluster can take, in the members' order. Failures are logged in one line. */
  public List<Availability> available(Demand demand) {
    List<Call> calls = new ArrayList<>();
    for (Member member : members) {
      String cluster = member.name();
      member
          .others()
          .forEach(
              (name, estimator) ->
                  calls.add(new Call(cluster, name, left -> demand.ask(cluster, estimator, left))));
    }
    List<Reply> replies = ask(calls);
    String failures = describeFailures(replies);
    if (!failures.isEmpty()) {
      LOG.warn("{}; those clusters keep their other estimates", failures);
    }
    List<Availability> result = new ArrayList<>();
    Iterator<Reply> next = replies.iterator();
    for (Member member : members) {
      Map<String, Integer> answers = new LinkedHashMap<>();
      Map<String, String> errors = new LinkedHashMap<>();
      answers.put(Availability.SUMMARY, demand.ask(member.name(), member.general(), timeout));
      for (String estimator : member.others().keySet()) {
        Reply reply = next.next();
        if (reply.error() != null) {
          errors.put(estimator, reply.error());
        } else if (reply.answer() != CapacityEstimator.UNAUTHENTIC) {
          answers.put(estimator, reply.answer());
        }
      }
      result.add(new Availability(member.name(), answers, errors));
    }
    return List.copyOf(result);
  }

  /**
   * Returns how many of a workload's replicas have been unschedulable for longer than a threshold,
   * from the accurate estimators of the clusters that run it.
   *
   * @throws EstimateException unless all of them answer, since the counts drive evictions
   */
  public Map<String, Integer> unschedulable(
      Collection<String> clusters, String namespace, Owner workload, Duration threshold) {
    Map<String, CapacityEstimator> accurate = new HashMap<>();
    members.forEach(each -> accurate.put(each.name(), each.others().get(Availability.ACCURATE)));
    List<Call> calls = new ArrayList<>();
    for (String cluster : clusters) {
      CapacityEstimator estimator = accurate.get(cluster);
      if (estimator == null) {
        throw new EstimateException(cluster + " has no accurate estimator", null);
      }
      calls.add(
          new Call(
              cluster,
              Availability.ACCURATE,
              left -> estimator.unschedulableReplicas(namespace, workload, threshold, left)));
    }
    List<Reply> replies = ask(calls);
    String failures = describeFailures(replies);
    if (!failures.isEmpty()) {
      throw new EstimateException(failures, null);
    }
    Map<String, Integer> counts = new LinkedHashMap<>();
    replies.forEach(reply -> counts.put(reply.call().cluster(), reply.answer()));
    return Collections.unmodifiableMap(counts);
  }

  private List<Reply> ask(List<Call> calls) {
    long start = System.nanoTime();
    List<Callable<Integer>> tasks = new ArrayList<>();
    for (Call call : calls) {
      tasks.add(() -> call.question().applyAsInt(timeout.minusNanos(System.nanoTime() - start)));
    }
    try {
      List<Future<Integer>> futures =
          executor.invokeAll(tasks, TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
      List<Reply> replies = new ArrayList<>();
      for (int i = 0; i < calls.size(); i++) {
        replies.add(reply(calls.get(i), futures.get(i)));
      }
      return replies;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted while waiting for the estimators");
    }
  }

  private Reply reply(Call call, Future<Integer> finished) throws InterruptedException {
    if (finished.isCancelled()) {
      return failure(call, "no answer within " + timeout.toMillis() + " ms");
    }
    try {
      int answer = finished.get();
      if (answer != CapacityEstimator.UNAUTHENTIC) {
        // Karmada's own server reports an exceeded quota as a negative count.
        return new Reply(call, Math.max(0, answer), null);
      }
      return call.estimator().equals(Availability.ACCURATE)
          ? failure(call, "the answer is unauthentic (-1)")
          : new Reply(call, answer, null);
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      return failure(call, Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
    }
  }

  private static Reply failure(Call call, String error) {
    return new Reply(call, CapacityEstimator.UNAUTHENTIC, error);
  }

  /** One line however many failed, and whatever a remote server put in its message. */
  private static String describeFailures(List<Reply> replies) {
    List<Reply> failed = replies.stream().filter(reply -> reply.error() != null).toList();
    if (failed.isEmpty()) {
      return "";
    }
    Reply first = failed.get(0);
    return "%s of %s estimators failed, first %s (%s): %s"
        .formatted(
            failed.size(),
            replies.size(),
            first.call().cluster(),
            first.call().estimator(),
            first.error())
        .replaceAll("\\p{Cc}", " ");
  }
}
