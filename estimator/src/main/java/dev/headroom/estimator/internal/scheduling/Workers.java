package dev.headroom.estimator.internal.scheduling;

import static java.util.Objects.requireNonNull;

import dev.headroom.snapshot.ClusterSnapshot;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs tasks that each leave a simulation as it was, on one branch of it for each thread. */
public final class Workers {
  private final @Nullable Executor executor;

  /** With no executor, all is done on the caller's thread. */
  public Workers(@Nullable Executor executor) {
    this.executor = executor;
  }

  /**
   * Returns the results in the tasks' order. The caller works too, so a busy executor is harmless.
   */
  public <T> List<T> run(Simulation simulation, List<Function<Simulation, T>> tasks) {
    if (executor == null || tasks.size() < 2) {
      return tasks.stream().map(task -> task.apply(simulation)).toList();
    }
    List<CompletableFuture<T>> results =
        Stream.generate(CompletableFuture<T>::new).limit(tasks.size()).toList();
    AtomicInteger next = new AtomicInteger();
    Consumer<Simulation> work =
        own -> {
          for (int i = next.getAndIncrement(); i < tasks.size(); i = next.getAndIncrement()) {
            try {
              results.get(i).complete(tasks.get(i).apply(own));
            } catch (RuntimeException | Error e) {
              results.get(i).completeExceptionally(e);
            }
          }
        };
    try {
      int threads = Math.min(tasks.size(), Math.max(2, Runtime.getRuntime().availableProcessors()));
      for (int helper = 1; helper < threads; helper++) {
        ClusterSnapshot branch = simulation.snapshot().branch();
        // A branch is dropped when its work is done, so its simulation need not be closed.
        executor.execute(
            () -> work.accept(new Simulation(branch, simulation.checker(), simulation.deadline())));
      }
      work.accept(simulation);
      return results.stream().map(Workers::await).toList();
    } finally {
      next.set(tasks.size());
    }
  }

  private static <T> T await(CompletableFuture<T> result) {
    try {
      return result.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the estimate was interrupted");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw (Error) requireNonNull(e.getCause());
    }
  }
}
