package dev.headroom.core;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A node, without its pods.
 *
 * <pre>{@code
 * Node.builder("n1").allocatable("cpu", "8", "memory", "32Gi").label(Labels.ZONE, "a").build()
 * }</pre>
 */
public final class Node {
  private static final Resources DEFAULT_ALLOCATABLE = Resources.NONE.with(Resources.PODS, 110);

  private static final Comparator<Image> BY_ID = (one, other) -> Long.compare(one.id(), other.id());

  private final String name;
  private final Labels labels;
  private final Labels annotations;
  private final Resources allocatable;
  private final Resources capacity;
  private final List<Taint> taints;
  private final boolean unschedulable;
  private final boolean ready;
  private final boolean terminating;
  private final @Nullable Instant createdAt;
  private final Map<String, Integer> volumeLimits;
  private final List<String> attachedVolumes;
  private final List<ResourceSlice> resourceSlices;
  private final int kubeletMinor;
  private final Set<String> declaredFeatures;
  private final Set<String> csiDrivers;
  private final List<Image> images;

  private Node(Builder builder) {
    this.name = builder.name;
    this.labels = builder.labels;
    this.annotations = builder.annotations;
    this.allocatable = builder.allocatable;
    this.capacity = builder.capacity;
    this.taints = List.copyOf(builder.taints);
    this.unschedulable = builder.unschedulable;
    this.ready = builder.ready;
    this.terminating = builder.terminating;
    this.createdAt = builder.createdAt;
    this.volumeLimits = builder.volumeLimits;
    this.attachedVolumes = List.copyOf(builder.attachedVolumes);
    this.resourceSlices = builder.resourceSlices;
    this.kubeletMinor = builder.kubeletMinor;
    this.declaredFeatures = builder.declaredFeatures;
    this.csiDrivers = builder.csiDrivers;
    this.images = builder.images;
  }

  private Node(Node original, String name) {
    this.name = name;
    this.labels = original.labels.with(Labels.HOSTNAME, name);
    this.annotations = original.annotations;
    this.allocatable = original.allocatable;
    this.capacity = original.capacity;
    this.taints = original.taints;
    this.unschedulable = original.unschedulable;
    this.ready = original.ready;
    this.terminating = original.terminating;
    this.createdAt = original.createdAt;
    this.volumeLimits = original.volumeLimits;
    this.attachedVolumes = original.attachedVolumes;
    this.resourceSlices = original.resourceSlices;
    this.kubeletMinor = original.kubeletMinor;
    this.declaredFeatures = original.declaredFeatures;
    this.csiDrivers = original.csiDrivers;
    this.images = original.images;
  }

  /** Starts a ready node with its hostname label and room for 110 pods. */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  /** Returns a builder that starts from this one. */
  public Builder toBuilder() {
    return new Builder(this);
  }

  /** Returns the name. */
  public String name() {
    return name;
  }

  /** Returns the labels. */
  public Labels labels() {
    return labels;
  }

  /** Returns the annotations that bear on scheduling or scaling. */
  public Labels annotations() {
    return annotations;
  }

  /** Returns what pods may ask for in all, and how many there may be. */
  public Resources allocatable() {
    return allocatable;
  }

  /** Returns the machine's size before anything is reserved; empty if it is not known. */
  public Resources capacity() {
    return capacity;
  }

  /** Returns the taints. */
  public List<Taint> taints() {
    return taints;
  }

  /** Returns whether the node is cordoned. */
  public boolean unschedulable() {
    return unschedulable;
  }

  /** Returns whether the node is ready; the scheduler reads taints, not this. */
  public boolean ready() {
    return ready;
  }

  /** Returns whether the node is being deleted. */
  public boolean terminating() {
    return terminating;
  }

  /** Returns when the node was made, if that is known. */
  public @Nullable Instant createdAt() {
    return createdAt;
  }

  /** Returns the most volumes that each CSI driver can attach, from the CSINode. */
  public Map<String, Integer> volumeLimits() {
    return volumeLimits;
  }

  /** Returns the persistent volumes that VolumeAttachments tie to this node. */
  public List<String> attachedVolumes() {
    return attachedVolumes;
  }

  /** Returns the N of its kubelet's version 1.N, or 0 if that is unknown. */
  public int kubeletMinor() {
    return kubeletMinor;
  }

  /**
   * Returns the slices of its own devices, which every node made from it has too. One that names
   * this very node only repeats the cluster's object, and it is the object that counts.
   */
  public List<ResourceSlice> resourceSlices() {
    return resourceSlices;
  }

  /** Returns its {@code status.declaredFeatures}. */
  public Set<String> declaredFeatures() {
    return declaredFeatures;
  }

  /** Returns the drivers that its CSINode lists, whether or not they have a limit. */
  public Set<String> csiDrivers() {
    return csiDrivers;
  }

  /** Returns the images that it holds, in the order of their ids. */
  public List<Image> images() {
    return images;
  }

  /** Returns the size of the image with an id, or 0 if it holds none such. O(log images). */
  public long imageBytes(long id) {
    int index = Collections.binarySearch(images, new Image(id, 0), BY_ID);
    return index < 0 ? 0 : images.get(index).bytes();
  }

  /** Returns a copy with another name, and that name as its hostname label. */
  public Node named(String newName) {
    return new Node(this, newName);
  }

  /** Returns whether pods with these tolerations may be placed here. O(taints × tolerations). */
  public boolean isToleratedBy(List<Toleration> tolerations) {
    for (int i = 0; i < taints.size(); i++) {
      Taint taint = taints.get(i);
      if (taint.effect() != Taint.Effect.PREFER_NO_SCHEDULE && !taint.isToleratedBy(tolerations)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Node that
            && name.equals(that.name)
            && labels.equals(that.labels)
            && annotations.equals(that.annotations)
            && allocatable.equals(that.allocatable)
            && capacity.equals(that.capacity)
            && taints.equals(that.taints)
            && unschedulable == that.unschedulable
            && ready == that.ready
            && terminating == that.terminating
            && Objects.equals(createdAt, that.createdAt)
            && volumeLimits.equals(that.volumeLimits)
            && kubeletMinor == that.kubeletMinor
            && declaredFeatures.equals(that.declaredFeatures)
            && csiDrivers.equals(that.csiDrivers)
            && images.equals(that.images)
            && attachedVolumes.equals(that.attachedVolumes)
            && resourceSlices.equals(that.resourceSlices));
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }

  /** Builds a {@link Node}. Not thread-safe. */
  public static final class Builder {
    private final String name;
    private Labels labels = Labels.NONE;
    private Labels annotations = Labels.NONE;
    private Resources allocatable = DEFAULT_ALLOCATABLE;
    private Resources capacity = Resources.NONE;
    private final List<Taint> taints = new ArrayList<>();
    private boolean unschedulable;
    private boolean ready = true;
    private boolean terminating;
    private @Nullable Instant createdAt;
    private Map<String, Integer> volumeLimits = Map.of();
    private final List<String> attachedVolumes = new ArrayList<>();
    private List<ResourceSlice> resourceSlices = List.of();
    private int kubeletMinor;
    private Set<String> declaredFeatures = Set.of();
    private Set<String> csiDrivers = Set.of();
    private List<Image> images = List.of();

    private Builder(String name) {
      this.name = name;
      labels = Labels.of(Labels.HOSTNAME, name);
    }

    private Builder(Node original) {
      name = original.name;
      labels = original.labels;
      annotations = original.annotations;
      allocatable = original.allocatable;
      capacity = original.capacity;
      taints.addAll(original.taints);
      unschedulable = original.unschedulable;
      ready = original.ready;
      terminating = original.terminating;
      createdAt = original.createdAt;
      volumeLimits = original.volumeLimits;
      attachedVolumes.addAll(original.attachedVolumes);
      resourceSlices = original.resourceSlices;
      declaredFeatures = original.declaredFeatures;
      csiDrivers = original.csiDrivers;
      images = original.images;
      kubeletMinor = original.kubeletMinor;
    }

    /** Sets {@link Node#labels}. */
    public Builder labels(Map<String, String> value) {
      labels = Labels.copyOf(value);
      return this;
    }

    /** Sets {@link Node#annotations}. */
    public Builder annotations(Map<String, String> value) {
      annotations = Labels.copyOf(value);
      return this;
    }

    /** Sets {@link Node#capacity}. */
    public Builder capacity(Resources value) {
      capacity = value;
      return this;
    }

    /** Sets {@link Node#allocatable}. */
    public Builder allocatable(Resources value) {
      allocatable = value;
      return this;
    }

    /** Replaces {@link Node#taints}. */
    public Builder taints(List<Taint> all) {
      taints.clear();
      taints.addAll(all);
      return this;
    }

    /** Adds to {@link Node#taints}. */
    public Builder taint(Taint one) {
      taints.add(one);
      return this;
    }

    /** Sets {@link Node#unschedulable}. */
    public Builder unschedulable(boolean value) {
      unschedulable = value;
      return this;
    }

    /** Sets {@link Node#ready}. */
    public Builder ready(boolean value) {
      ready = value;
      return this;
    }

    /** Sets {@link Node#terminating}. */
    public Builder terminating(boolean value) {
      terminating = value;
      return this;
    }

    /** Sets {@link Node#createdAt}. */
    public Builder createdAt(@Nullable Instant value) {
      createdAt = value;
      return this;
    }

    /** Sets {@link Node#volumeLimits}. */
    public Builder volumeLimits(Map<String, Integer> value) {
      volumeLimits = Map.copyOf(value);
      return this;
    }

    /** Replaces {@link Node#attachedVolumes}. */
    public Builder attachedVolumes(List<String> all) {
      attachedVolumes.clear();
      attachedVolumes.addAll(all);
      return this;
    }

    /** Sets {@link Node#kubeletMinor}. */
    public Builder kubeletMinor(int value) {
      kubeletMinor = value;
      return this;
    }

    /** Sets {@link Node#resourceSlices}. */
    public Builder resourceSlices(List<ResourceSlice> all) {
      resourceSlices = List.copyOf(all);
      return this;
    }

    /** Sets {@link Node#declaredFeatures}. */
    public Builder declaredFeatures(Collection<String> all) {
      declaredFeatures = Set.copyOf(all);
      return this;
    }

    /** Sets {@link Node#csiDrivers}. */
    public Builder csiDrivers(Collection<String> all) {
      csiDrivers = Set.copyOf(all);
      return this;
    }

    /** Sets {@link Node#images}. Of two with one id, the first stays. */
    public Builder images(Collection<Image> all) {
      Image[] sorted = all.toArray(new Image[0]);
      Arrays.sort(sorted, BY_ID);
      int kept = 0;
      for (Image image : sorted) {
        if (kept == 0 || sorted[kept - 1].id() != image.id()) {
          sorted[kept++] = image;
        }
      }
      images = List.of(Arrays.copyOf(sorted, kept));
      return this;
    }

    /** Adds a label. */
    public Builder label(String key, String value) {
      return labels(labels.with(key, value));
    }

    /** Adds an annotation. */
    public Builder annotation(String key, String value) {
      return annotations(annotations.with(key, value));
    }

    /** Adds allocatable resources, from alternating names and quantities. */
    public Builder allocatable(String... namesAndQuantities) {
      return allocatable(allocatable.withAll(Resources.of(namesAndQuantities)));
    }

    /** Returns the result. */
    public Node build() {
      return new Node(this);
    }
  }
}
