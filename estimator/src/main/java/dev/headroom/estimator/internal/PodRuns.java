package dev.headroom.estimator.internal;

import dev.headroom.core.Pod;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/** A sequence of pods, each with a tag such as its node, kept as slices and expanded on demand. */
public final class PodRuns<T> {
  /** {@code count} pods from index {@code first}, which begin at {@code offset} in the sequence. */
  public record Slice<T>(List<Pod> pods, int first, int count, T tag, int offset) {}

  private final List<Slice<T>> slices = new ArrayList<>();
  private int size;

  public void add(List<Pod> pods, int first, int count, T tag) {
    if (count > Integer.MAX_VALUE - size) {
      throw new IllegalArgumentException(
          "one question can be about at most " + Integer.MAX_VALUE + " pods");
    }
    if (count > 0) {
      slices.add(new Slice<>(pods, first, count, tag, size));
      size += count;
    }
  }

  public List<Slice<T>> slices() {
    return slices;
  }

  /** Returns the number of pods. */
  public int size() {
    return size;
  }

  /** Returns a read-only view with an element for each pod. Nothing may be added afterwards. */
  public <R> List<R> expand(BiFunction<Pod, T, R> element) {
    return new AbstractList<>() {
      @Override
      public R get(int index) {
        Slice<T> slice = sliceAt(Objects.checkIndex(index, size));
        return element.apply(
            slice.pods().get(slice.first() + (index - slice.offset())), slice.tag());
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  private Slice<T> sliceAt(int index) {
    int low = 0;
    int high = slices.size() - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (slices.get(middle).offset() <= index) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return slices.get(low);
  }
}
