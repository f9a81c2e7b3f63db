package dev.headroom.core;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.collections.api.multimap.list.ImmutableListMultimap;
import org.eclipse.collections.impl.list.mutable.FastList;
import org.eclipse.collections.impl.map.mutable.UnifiedMap;

/** A cluster's namespaces, volumes, budgets, quotas and the like, by class. Look-ups are O(1). */
public final class ClusterObjects {
  /** No objects at all. */
  public static final ClusterObjects NONE = new ClusterObjects(Map.of());

  private static final Comparator<ClusterObject> BY_NAME =
      Comparator.comparing(ClusterObject::namespace).thenComparing(ClusterObject::name);

  /** The objects of one class. Unchanged kinds are shared between versions. */
  private static final class Kind {
    final Map<String, ClusterObject> byKey;
    final List<ClusterObject> sorted;
    final ImmutableListMultimap<String, ClusterObject> byNamespace;

    Kind(Map<String, ClusterObject> byKey) {
      FastList<ClusterObject> all = FastList.newList(byKey.values()).sortThis(BY_NAME);
      this.byKey = UnifiedMap.newMap(byKey);
      this.sorted = List.copyOf(all);
      this.byNamespace = all.groupBy(ClusterObject::namespace).toImmutable();
    }
  }

  private final Map<Class<?>, Kind> kinds;

  private ClusterObjects(Map<Class<?>, Kind> kinds) {
    this.kinds = kinds;
  }

  /** Returns the given objects; of two with one class, namespace and name, the later stays. */
  public static ClusterObjects of(ClusterObject... objects) {
    return NONE.toBuilder().addAll(List.of(objects)).build();
  }

  /** Returns a builder that starts from these objects. It copies only the classes it changes. */
  public Builder toBuilder() {
    return new Builder(kinds);
  }

  /** Finds a cluster-scoped object. */
  public <T extends ClusterObject> Optional<T> find(Class<T> type, String name) {
    return find(type, "", name);
  }

  /** Finds an object in a namespace. */
  public <T extends ClusterObject> Optional<T> find(Class<T> type, String namespace, String name) {
    Kind kind = kinds.get(type);
    return kind == null
        ? Optional.empty()
        : Optional.ofNullable(type.cast(kind.byKey.get(key(namespace, name))));
  }

  /** Returns the objects of a class, by namespace and name. */
  @SuppressWarnings("unchecked") // A kind holds objects of its own class only.
  public <T extends ClusterObject> List<T> list(Class<T> type) {
    Kind kind = kinds.get(type);
    return kind == null ? List.of() : (List<T>) kind.sorted;
  }

  /** Returns the objects of a class in one namespace, by name. */
  @SuppressWarnings("unchecked") // A kind holds objects of its own class only.
  public <T extends ClusterObject> List<T> list(Class<T> type, String namespace) {
    Kind kind = kinds.get(type);
    return kind == null ? List.of() : (List<T>) kind.byNamespace.get(namespace).castToList();
  }

  /** Returns a namespace's labels; one that is not listed has its name label only. */
  public Labels namespaceLabels(String namespace) {
    return find(Namespace.class, namespace)
        .orElseGet(() -> new Namespace(namespace, Labels.NONE))
        .labels();
  }

  private static String key(String namespace, String name) {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }

  /** Builds {@link ClusterObjects}. Not thread-safe. */
  public static final class Builder {
    private final Map<Class<?>, Kind> original;
    private final Map<Class<?>, Map<String, ClusterObject>> changed = new HashMap<>();

    private Builder(Map<Class<?>, Kind> original) {
      this.original = original;
    }

    /** Adds an object, in place of any with the same class, namespace and name. */
    public Builder add(ClusterObject object) {
      editable(object.getClass()).put(key(object.namespace(), object.name()), object);
      return this;
    }

    /** Adds each of some objects. */
    public Builder addAll(Collection<? extends ClusterObject> objects) {
      for (ClusterObject object : objects) {
        add(object);
      }
      return this;
    }

    /** Removes an object, if it is there. */
    public Builder remove(Class<? extends ClusterObject> type, String namespace, String name) {
      editable(type).remove(key(namespace, name));
      return this;
    }

    private Map<String, ClusterObject> editable(Class<?> type) {
      return changed.computeIfAbsent(
          type,
          unused -> {
            Kind kind = original.get(type);
            return kind == null ? new HashMap<>() : new HashMap<>(kind.byKey);
          });
    }

    /** Returns the objects. O(n log n) in the size of the classes that changed. */
    public ClusterObjects build() {
      Map<Class<?>, Kind> all = new HashMap<>(original);
      changed.forEach((type, byKey) -> all.put(type, new Kind(byKey)));
      return new ClusterObjects(all);
    }
  }
}
