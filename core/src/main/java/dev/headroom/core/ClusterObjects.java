package dev.headroom.core;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's namespaces, volumes, budgets, quotas and the like, by class. Immutable and
 * thread-safe. A look-up or a change takes a few steps at any size. The first listing of a class
 * sorts it, and the first after a change copies the list.
 */
public final class ClusterObjects {
  /** No objects at all. */
  public static final ClusterObjects NONE = new ClusterObjects(Map.of());

  /** The objects of one class. Unchanged kinds and namespaces are shared between versions. */
  private static final class Kind {
    static final Kind EMPTY = new Kind(new NameMap<>());

    final NameMap<ObjectScope> byNamespace;
    private volatile @Nullable List<ClusterObject> all;

    Kind(NameMap<ObjectScope> byNamespace) {
      this.byNamespace = byNamespace;
    }

    ObjectScope in(String namespace) {
      return Objects.requireNonNullElse(byNamespace.get(namespace), ObjectScope.EMPTY);
    }

    Kind with(String namespace, String name, @Nullable ClusterObject object, Object editor) {
      ObjectScope scope = in(namespace).with(name, object, editor);
      return new Kind(byNamespace.with(namespace, scope.isEmpty() ? null : scope, editor));
    }

    List<ClusterObject> list() {
      List<ClusterObject> known = all;
      return known == null ? join() : known;
    }

    /** Callers tell an unchanged kind by its list's identity, so only one thread may make it. */
    private synchronized List<ClusterObject> join() {
      if (all == null) {
        Map<String, ObjectScope> scopes = new TreeMap<>();
        byNamespace.forEach(scopes::put);
        List<ClusterObject> joined = new ArrayList<>();
        scopes.values().forEach(scope -> joined.addAll(scope.list()));
        all = List.copyOf(joined);
      }
      return all;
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

  /** Returns a builder that starts from these objects. It shares all that it does not change. */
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
        : Optional.ofNullable(type.cast(kind.in(namespace).get(name)));
  }

  /** Returns the objects of a class, by namespace and name. */
  @SuppressWarnings("unchecked") // A kind holds objects of its own class only.
  public <T extends ClusterObject> List<T> list(Class<T> type) {
    Kind kind = kinds.get(type);
    return kind == null ? List.of() : (List<T>) kind.list();
  }

  /** Returns the objects of a class in one namespace, by name. */
  @SuppressWarnings("unchecked") // A kind holds objects of its own class only.
  public <T extends ClusterObject> List<T> list(Class<T> type, String namespace) {
    Kind kind = kinds.get(type);
    return kind == null ? List.of() : (List<T>) kind.in(namespace).list();
  }

  /** Returns a namespace's labels; one that is not listed has its name label only. */
  public Labels namespaceLabels(String namespace) {
    return find(Namespace.class, namespace)
        .orElseGet(() -> new Namespace(namespace, Labels.NONE))
        .labels();
  }

  /** Builds {@link ClusterObjects}. Not thread-safe. */
  public static final class Builder {
    private final Map<Class<?>, Kind> kinds;
    private Object editor = new Object();

    private Builder(Map<Class<?>, Kind> original) {
      this.kinds = new HashMap<>(original);
    }

    /** Adds an object, in place of any with the same class, namespace and name. */
    public Builder add(ClusterObject object) {
      return set(object.getClass(), object.namespace(), object.name(), object);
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
      return set(type, namespace, name, null);
    }

    private Builder set(
        Class<?> type, String namespace, String name, @Nullable ClusterObject object) {
      kinds.put(type, kinds.getOrDefault(type, Kind.EMPTY).with(namespace, name, object, editor));
      return this;
    }

    /** Returns the objects. O(classes). */
    public ClusterObjects build() {
      editor = new Object();
      return new ClusterObjects(new HashMap<>(kinds));
    }
  }
}
