package dev.headroom.core;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pod: an identity around a {@link PodSpec}, which any number of pods can share.
 *
 * <pre>{@code
 * Pod.builder("web").label("app", "web").requests("cpu", "500m", "memory", "1Gi").build()
 * }</pre>
 */
public final class Pod {
  private final String name;
  private final String namespace;
  private final Labels labels;
  private final Labels annotations;
  private final @Nullable Owner controller;
  private final PodSpec spec;
  private final PodImages images;
  private final String nodeName;
  private final PodStatus status;

  /** Computed on first use; a race only computes it twice. */
  private int hash;

  private Pod(Builder builder) {
    this.name = builder.name;
    this.namespace = builder.namespace;
    this.labels = builder.labels;
    this.annotations = builder.annotations;
    this.controller = builder.controller;
    this.spec = builder.spec;
    this.images = builder.images;
    this.nodeName = builder.nodeName;
    this.status = builder.status;
  }

  /** Starts a pending pod in the namespace {@code default}, which asks for nothing. */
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

  /** Returns the namespace. */
  public String namespace() {
    return namespace;
  }

  /** Returns the labels. */
  public Labels labels() {
    return labels;
  }

  /** Returns the annotations that bear on scheduling or eviction. */
  public Labels annotations() {
    return annotations;
  }

  /** Returns the controller that owns the pod, if any. */
  public @Nullable Owner controller() {
    return controller;
  }

  /** Returns what the pod asks of a node. */
  public PodSpec spec() {
    return spec;
  }

  /** Returns the images that it runs. */
  public PodImages images() {
    return images;
  }

  /** Returns the node that the pod is bound to or insists on, or an empty string. */
  public String nodeName() {
    return nodeName;
  }

  /** Returns what has become of the pod. */
  public PodStatus status() {
    return status;
  }

  /** Returns {@code namespace/name}, as a new string. */
  public String id() {
    return namespace + "/" + name;
  }

  /** Returns a copy with another name. */
  public Pod named(String newName) {
    return toBuilder().name(newName).build();
  }

  /**
   * Returns the pod that a controller would make in place of this one: pending, with no node, and
   * with ephemeral volumes of its own.
   */
  public Pod replacement() {
    PodSpec fresh = Renewal.of(spec);
    if (!nodeName.isEmpty() && !spec.volumes().isEmpty()) {
      List<PodVolume> volumes = spec.volumes().stream().map(Pod::renewed).toList();
      fresh = volumes.equals(spec.volumes()) ? fresh : fresh.toBuilder().volumes(volumes).build();
    }
    return toBuilder().nodeName("").status(PodStatus.PENDING).spec(fresh).build();
  }

  private static PodVolume renewed(PodVolume volume) {
    return volume instanceof PodVolume.OwnClaim own && own.ephemeral()
        ? new PodVolume.OwnClaim(own.name(), own.template(), true, true)
        : volume;
  }

  /** Returns whether the pod waits for a node. */
  public boolean isPending() {
    return nodeName.isEmpty() && !status.isFinished() && !status.terminating();
  }

  /** Returns whether a DaemonSet owns the pod. */
  public boolean isDaemon() {
    return controller != null && controller.kind().equals("DaemonSet");
  }

  /** Returns whether the pod mirrors one that its node's kubelet runs from a file. */
  public boolean isMirror() {
    return annotations.containsKey("kubernetes.io/config.mirror")
        || (controller != null && controller.kind().equals("Node"));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Pod that
            && name.equals(that.name)
            && namespace.equals(that.namespace)
            && labels.equals(that.labels)
            && annotations.equals(that.annotations)
            && Objects.equals(controller, that.controller)
            && spec.equals(that.spec)
            && images.equals(that.images)
            && nodeName.equals(that.nodeName)
            && status.equals(that.status));
  }

  @Override
  public int hashCode() {
    int code = hash;
    if (code == 0) {
      code = 31 * namespace.hashCode() + name.hashCode();
      hash = code;
    }
    return code;
  }

  @Override
  public String toString() {
    return id();
  }

  /** Builds a {@link Pod}. Not thread-safe. */
  public static final class Builder {
    private String name;
    private String namespace = "default";
    private Labels labels = Labels.NONE;
    private Labels annotations = Labels.NONE;
    private @Nullable Owner controller;
    private PodSpec spec = PodSpec.EMPTY;
    private PodImages images = PodImages.NONE;
    private String nodeName = "";
    private PodStatus status = PodStatus.PENDING;

    private Builder(String name) {
      this.name = name;
    }

    private Builder(Pod original) {
      name = original.name;
      namespace = original.namespace;
      labels = original.labels;
      annotations = original.annotations;
      controller = original.controller;
      spec = original.spec;
      images = original.images;
      nodeName = original.nodeName;
      status = original.status;
    }

    /** Sets {@link Pod#name}. */
    public Builder name(String value) {
      name = value;
      return this;
    }

    /** Sets {@link Pod#namespace}. */
    public Builder namespace(String value) {
      namespace = value;
      return this;
    }

    /** Sets {@link Pod#labels}. */
    public Builder labels(Map<String, String> value) {
      labels = Labels.copyOf(value);
      return this;
    }

    /** Sets {@link Pod#annotations}. */
    public Builder annotations(Map<String, String> value) {
      annotations = Labels.copyOf(value);
      return this;
    }

    /** Sets {@link Pod#controller}. */
    public Builder controller(@Nullable Owner value) {
      controller = value;
      return this;
    }

    /** Sets {@link Pod#spec}. */
    public Builder spec(PodSpec value) {
      spec = value;
      return this;
    }

    /** Sets {@link Pod#images}. */
    public Builder images(PodImages value) {
      images = value;
      return this;
    }

    /** Sets {@link Pod#nodeName}. */
    public Builder nodeName(String value) {
      nodeName = value;
      return this;
    }

    /** Sets {@link Pod#status}. */
    public Builder status(PodStatus value) {
      status = value;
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

    /** Adds a container, from alternating resource names and quantities. */
    public Builder requests(String... namesAndQuantities) {
      return editSpec(builder -> builder.requests(namesAndQuantities));
    }

    /** Changes the spec, as in {@code editSpec(spec -> spec.priority(10))}. */
    public Builder editSpec(Consumer<PodSpec.Builder> change) {
      PodSpec.Builder builder = spec.toBuilder();
      change.accept(builder);
      return spec(builder.build());
    }

    /** Returns the result. */
    public Pod build() {
      return new Pod(this);
    }
  }
}
