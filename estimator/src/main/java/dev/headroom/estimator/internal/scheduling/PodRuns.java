package dev.headroom.estimator.internal.scheduling;

import dev.headroom.core.Pod;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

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

  /** Drops all but the first few slices. */
  void truncate(int kept) {
    while (slices.size() > kept) {
      size -= slices.remove(slices.size() - 1).count();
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

      @Override
      public Iterator<R> iterator() {
        return new InOrder<>(element);
      }
    };
  }

  /** Walks the slices, where {@code get} would search them for each pod. */
  private final class InOrder<R> implements Iterator<R> {
    private final BiFunction<Pod, T, R> element;
    private int index;
    private int nextSlice;
    private @Nullable Slice<T> slice;

    InOrder(BiFunction<Pod, T, R> element) {
      this.element = element;
    }

    @Override
    public boolean hasNext() {
      return index < size;
    }

    @Override
    public R next() {
      Slice<T> current = slice;
      if (current == null || index - current.offset() == current.count()) {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        current = slices.get(nextSlice++);
        slice = current;
      }
      return element.apply(
          current.pods().get(current.first() + (index++ - current.offset())), current.tag());
    }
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
