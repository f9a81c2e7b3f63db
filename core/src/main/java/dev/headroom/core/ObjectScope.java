package dev.headroom.core;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The objects of one class in one namespace, which are sorted when they are first listed. */
final class ObjectScope {
  static final ObjectScope EMPTY = new ObjectScope(new NameMap<>(), 0, null);

  private static final Comparator<ClusterObject> BY_NAME =
      Comparator.comparing(ClusterObject::name);

  /** Past this many changes, mending an earlier list saves little. */
  private static final int MAX_CHANGES = 256;

  /** The objects that have come or gone since an earlier version was sorted, the latest first. */
  private record Change(
      ClusterObject object, @Nullable Change before, int count, List<ClusterObject> sorted) {}

  private final NameMap<ClusterObject> byName;
  private final int size;
  private volatile @Nullable Change unsorted;
  private volatile @Nullable List<ClusterObject> sorted;

  private ObjectScope(NameMap<ClusterObject> byName, int size, @Nullable Change unsorted) {
    this.byName = byName;
    this.size = size;
    this.unsorted = unsorted;
  }

  @Nullable ClusterObject get(String name) {
    return byName.get(name);
  }

  boolean isEmpty() {
    return size == 0;
  }

  /** See {@link NameMap#with}. */
  ObjectScope with(String name, @Nullable ClusterObject object, Object editor) {
    ClusterObject old = byName.get(name);
    ClusterObject changed = object == null ? old : object;
    if (changed == null) {
      return this;
    }
    return new ObjectScope(
        byName.with(name, object, editor),
        size + (object == null ? 0 : 1) - (old == null ? 0 : 1),
        after(changed));
  }

  private @Nullable Change after(ClusterObject changed) {
    Change last = unsorted;
    List<ClusterObject> known = sorted;
    if (known != null) {
      return new Change(changed, null, 1, known);
    }
    return last == null || last.count() == MAX_CHANGES
        ? null
        : new Change(changed, last, last.count() + 1, last.sorted());
  }

  List<ClusterObject> list() {
    List<ClusterObject> known = sorted;
    return known == null ? sort() : known;
  }

  private synchronized List<ClusterObject> sort() {
    if (sorted == null) {
      Change last = unsorted;
      sorted = List.copyOf(last == null ? sortAfresh() : mend(last));
      unsorted = null;
    }
    return sorted;
  }

  private List<ClusterObject> sortAfresh() {
    List<ClusterObject> all = new ArrayList<>(size);
    byName.forEach((name, object) -> all.add(object));
    all.sort(BY_NAME);
    return all;
  }

  private List<ClusterObject> mend(Change last) {
    List<ClusterObject> all = new ArrayList<>(last.sorted());
    for (Change change = last; change != null; change = change.before()) {
      int place = Collections.binarySearch(all, change.object(), BY_NAME);
      ClusterObject now = byName.get(change.object().name());
      if (now != null && place >= 0) {
        all.set(place, now);
      } else if (now != null) {
        all.add(-place - 1, now);
      } else if (place >= 0) {
        all.remove(place);
      }
    }
    return all;
  }
}
