package dev.headroom.core;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a pod asks of its node. It holds no names, images or token volumes, so pods that schedule
 * alike have equal specs whoever owns them. Totals and the hash code are computed once.
 */
public final class PodSpec {
  /** The name of Kubernetes' own scheduler. */
  public static final String DEFAULT_SCHEDULER = "default-scheduler";

  /** The spec that asks for nothing. */
  public static final PodSpec EMPTY = builder().build();

  private final List<Container> containers;
  private final List<Container> initContainers;
  private final Resources podRequests;
  private final Resources podLimits;
  private final Resources overhead;
  private final boolean resizeInfeasible;
  private final List<HostPort> hostPorts;
  private final Labels nodeSelector;
  private final @Nullable NodeSelector nodeAffinity;
  private final List<Weighted<NodeSelectorTerm>> preferredNodes;
  private final List<Toleration> tolerations;
  private final List<PodAffinityTerm> podAffinity;
  private final List<PodAffinityTerm> podAntiAffinity;
  private final List<Weighted<PodAffinityTerm>> preferredPods;
  private final List<SpreadConstraint> spreadConstraints;
  private final List<PodVolume> volumes;
  private final List<String> localVolumes;
  private final int priority;
  private final String priorityClassName;
  private final String schedulerName;
  private final boolean hasDeadline;
  private final List<String> unsimulated;
  private final boolean preempts;
  final List<PodTrait> traits;
  private final Resources requests;
  private final Resources heldRequests;
  private final int hash;

  /** Computed on first use; a race only computes it twice. */
  private @Nullable Resources scoredWhenBound;

  private PodSpec(Builder builder) {
    this.containers = List.copyOf(builder.containers);
    this.initContainers = List.copyOf(builder.initContainers);
    this.podRequests = builder.podRequests;
    this.podLimits = builder.podLimits;
    this.overhead = builder.overhead;
    this.resizeInfeasible = builder.resizeInfeasible;
    this.hostPorts = List.copyOf(builder.hostPorts);
    this.nodeSelector = builder.nodeSelector;
    this.nodeAffinity = builder.nodeAffinity;
    this.preferredNodes = List.copyOf(builder.preferredNodes);
    this.tolerations = List.copyOf(builder.tolerations);
    this.podAffinity = List.copyOf(builder.podAffinity);
    this.podAntiAffinity = List.copyOf(builder.podAntiAffinity);
    this.preferredPods = List.copyOf(builder.preferredPods);
    this.spreadConstraints = List.copyOf(builder.spreadConstraints);
    this.volumes = List.copyOf(builder.volumes);
    this.localVolumes = List.copyOf(builder.localVolumes);
    this.priority = builder.priority;
    this.priorityClassName = builder.priorityClassName;
    this.schedulerName = builder.schedulerName;
    this.hasDeadline = builder.hasDeadline;
    this.unsimulated = List.copyOf(builder.unsimulated);
    this.preempts = builder.preempts;
    this.traits = List.copyOf(builder.traits);
    try {
      this.requests = new PodTotals(this).requests();
      this.heldRequests = Renewal.isResized(this) ? new PodTotals(this).held() : requests;
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "a pod's requests add up to more than " + Long.MAX_VALUE, e);
    }
    this.hash = SpecEquality.hash(this);
  }

  /** Starts a spec that asks for nothing. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns a builder that starts from this one. */
  public Builder toBuilder() {
    return new Builder(this);
  }

  /** Returns the containers. */
  public List<Container> containers() {
    return containers;
  }

  /** Returns the init containers and sidecars, in their order. */
  public List<Container> initContainers() {
    return initContainers;
  }

  /** Returns the pod-level requests, which replace the containers' sum. */
  public Resources podRequests() {
    return podRequests;
  }

  /** Returns the pod-level limits, which replace the containers' sum. */
  public Resources podLimits() {
    return podLimits;
  }

  /** Returns the runtime's overhead. */
  public Resources overhead() {
    return overhead;
  }

  /** Returns whether the kubelet has refused a resize. */
  public boolean resizeInfeasible() {
    return resizeInfeasible;
  }

  /** Returns the host ports of the containers and sidecars. */
  public List<HostPort> hostPorts() {
    return hostPorts;
  }

  /** Returns the labels that a node must have. */
  public Labels nodeSelector() {
    return nodeSelector;
  }

  /** Returns the required node affinity, if any. */
  public @Nullable NodeSelector nodeAffinity() {
    return nodeAffinity;
  }

  /** Returns the preferred node affinity. */
  public List<Weighted<NodeSelectorTerm>> preferredNodes() {
    return preferredNodes;
  }

  /** Returns the tolerations. */
  public List<Toleration> tolerations() {
    return tolerations;
  }

  /** Returns the required pod affinity. */
  public List<PodAffinityTerm> podAffinity() {
    return podAffinity;
  }

  /** Returns the required pod anti-affinity. */
  public List<PodAffinityTerm> podAntiAffinity() {
    return podAntiAffinity;
  }

  /** Returns the preferred pod affinity and, with negative weights, anti-affinity. */
  public List<Weighted<PodAffinityTerm>> preferredPods() {
    return preferredPods;
  }

  /** Returns the topology spread constraints. */
  public List<SpreadConstraint> spreadConstraints() {
    return spreadConstraints;
  }

  /** Returns the volumes that bear on placement. */
  public List<PodVolume> volumes() {
    return volumes;
  }

  /** Returns the names of the volumes kept on the node's own disk. */
  public List<String> localVolumes() {
    return localVolumes;
  }

  /** Returns the priority. */
  public int priority() {
    return priority;
  }

  /** Returns false if its preemption policy is {@code Never}. */
  public boolean preempts() {
    return preempts;
  }

  /** Returns its trait of a class, if it has one. O(traits). */
  public <T extends PodTrait> @Nullable T trait(Class<T> type) {
    for (int i = 0; i < traits.size(); i++) {
      if (traits.get(i).getClass() == type) {
        return type.cast(traits.get(i));
      }
    }
    return null;
  }

  /** Returns the priority class, or an empty string. */
  public String priorityClassName() {
    return priorityClassName;
  }

  /** Returns the scheduler that is to place the pod. */
  public String schedulerName() {
    return schedulerName;
  }

  /** Returns whether {@code activeDeadlineSeconds} is set, which quota scopes read. */
  public boolean hasDeadline() {
    return hasDeadline;
  }

  /**
   * Returns the features in use that Headroom does not simulate, such as {@code "scheduling
   * gates"}.
   */
  public List<String> unsimulated() {
    return unsimulated;
  }

  /** Returns what the whole pod needs in order to be placed, overhead included. */
  public Resources requests() {
    return requests;
  }

  /** Returns what the pod holds once placed, which differs from its requests during a resize. */
  public Resources heldRequests() {
    return heldRequests;
  }

  /**
   * Returns the requests as scoring sees them, with 100 millicores and 200 MiB for each container
   * that names none. O(containers).
   *
   * @param bound whether the pod is on a node; only then do pod-level requests count
   */
  public Resources scoredRequests(boolean bound) {
    if (!bound) {
      return new PodTotals(this).scored(false);
    }
    Resources known = scoredWhenBound;
    if (known == null) {
      known = new PodTotals(this).scored(true);
      scoredWhenBound = known;
    }
    return known;
  }

  /** Returns the whole pod's limits. O(containers). */
  public Resources limits() {
    return new PodTotals(this).limits();
  }

  /** Returns whether its class of service is BestEffort, whatever its overhead. O(containers). */
  public boolean isBestEffort() {
    return new PodTotals(this).isBestEffort();
  }

  /** Returns whether the node has the labels and the required node affinity. O(conditions). */
  public boolean selects(Node node) {
    return node.labels().containsAll(nodeSelector)
        && (nodeAffinity == null || nodeAffinity.matches(node));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof PodSpec that && hash == that.hash && SpecEquality.equal(this, that));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return "PodSpec" + requests;
  }

  /** Builds a {@link PodSpec}. Not thread-safe. */
  public static final class Builder {
    private final List<Container> containers = new ArrayList<>();
    private final List<Container> initContainers = new ArrayList<>();
    private Resources podRequests = Resources.NONE;
    private Resources podLimits = Resources.NONE;
    private Resources overhead = Resources.NONE;
    private boolean resizeInfeasible;
    private final List<HostPort> hostPorts = new ArrayList<>();
    private Labels nodeSelector = Labels.NONE;
    private @Nullable NodeSelector nodeAffinity;
    private final List<Weighted<NodeSelectorTerm>> preferredNodes = new ArrayList<>();
    private final List<Toleration> tolerations = new ArrayList<>();
    private final List<PodAffinityTerm> podAffinity = new ArrayList<>();
    private final List<PodAffinityTerm> podAntiAffinity = new ArrayList<>();
    private final List<Weighted<PodAffinityTerm>> preferredPods = new ArrayList<>();
    private final List<SpreadConstraint> spreadConstraints = new ArrayList<>();
    private final List<PodVolume> volumes = new ArrayList<>();
    private final List<String> localVolumes = new ArrayList<>();
    private int priority;
    private String priorityClassName = "";
    private String schedulerName = DEFAULT_SCHEDULER;
    private boolean hasDeadline;
    private final List<String> unsimulated = new ArrayList<>();
    private boolean preempts = true;
    private final List<PodTrait> traits = new ArrayList<>();

    private Builder() {}

    private Builder(PodSpec original) {
      containers.addAll(original.containers);
      initContainers.addAll(original.initContainers);
      podRequests = original.podRequests;
      podLimits = original.podLimits;
      overhead = original.overhead;
      resizeInfeasible = original.resizeInfeasible;
      hostPorts.addAll(original.hostPorts);
      nodeSelector = original.nodeSelector;
      nodeAffinity = original.nodeAffinity;
      preferredNodes.addAll(original.preferredNodes);
      tolerations.addAll(original.tolerations);
      podAffinity.addAll(original.podAffinity);
      podAntiAffinity.addAll(original.podAntiAffinity);
      preferredPods.addAll(original.preferredPods);
      spreadConstraints.addAll(original.spreadConstraints);
      volumes.addAll(original.volumes);
      localVolumes.addAll(original.localVolumes);
      priority = original.priority;
      priorityClassName = original.priorityClassName;
      schedulerName = original.schedulerName;
      hasDeadline = original.hasDeadline;
      unsimulated.addAll(original.unsimulated);
      preempts = original.preempts;
      traits.addAll(original.traits);
    }

    /** Replaces {@link PodSpec#containers}. */
    public Builder containers(List<Container> all) {
      containers.clear();
      containers.addAll(all);
      return this;
    }

    /** Adds to {@link PodSpec#containers}. */
    public Builder container(Container one) {
      containers.add(one);
      return this;
    }

    /** Replaces {@link PodSpec#initContainers}. */
    public Builder initContainers(List<Container> all) {
      initContainers.clear();
      initContainers.addAll(all);
      return this;
    }

    /** Adds to {@link PodSpec#initContainers}. */
    public Builder initContainer(Container one) {
      initContainers.add(one);
      return this;
    }

    /** Sets {@link PodSpec#podRequests}. */
    public Builder podRequests(Resources value) {
      podRequests = value;
      return this;
    }

    /** Sets {@link PodSpec#podLimits}. */
    public Builder podLimits(Resources value) {
      podLimits = value;
      return this;
    }

    /** Sets {@link PodSpec#overhead}. */
    public Builder overhead(Resources value) {
      overhead = value;
      return this;
    }

    /** Sets {@link PodSpec#resizeInfeasible}. */
    public Builder resizeInfeasible(boolean value) {
      resizeInfeasible = value;
      return this;
    }

    /** Replaces {@link PodSpec#hostPorts}. */
    public Builder hostPorts(List<HostPort> all) {
      hostPorts.clear();
      hostPorts.addAll(all);
      return this;
    }

    /** Adds to {@link PodSpec#hostPorts}. */
    public Builder hostPort(HostPort one) {
      hostPorts.add(one);
      return this;
    }

    /** Sets {@link PodSpec#nodeSelector}. */
    public Builder nodeSelector(Map<String, String> value) {
      nodeSelector = Labels.copyOf(value);
      return this;
    }

    /** Sets {@link PodSpec#nodeAffinity}. */
    public Builder nodeAffinity(@Nullable NodeSelector value) {
      nodeAffinity = value;
      return this;
    }

    /** Replaces {@link PodSpec#preferredNodes}. */
    public Builder preferredNodes(List<Weighted<NodeSelectorTerm>> all) {
      preferredNodes.clear();
      preferredNodes.addAll(all);
      return this;
    }

    /** Replaces {@link PodSpec#tolerations}. */
    public Builder tolerations(List<Toleration> all) {
      tolerations.clear();
      tolerations.addAll(all);
      return this;
    }

    /** Adds to {@link PodSpec#tolerations}. */
    public Builder tolerate(Toleration one) {
      tolerations.add(one);
      return this;
    }

    /** Replaces {@link PodSpec#podAffinity}. */
    public Builder podAffinity(List<PodAffinityTerm> all) {
      podAffinity.clear();
      podAffinity.addAll(all);
      return this;
    }

    /** Adds to {@link PodSpec#podAffinity}. */
    public Builder near(PodAffinityTerm one) {
      podAffinity.add(one);
      return this;
    }

    /** Replaces {@link PodSpec#podAntiAffinity}. */
    public Builder podAntiAffinity(List<PodAffinityTerm> all) {
      podAntiAffinity.clear();
      podAntiAffinity.addAll(all);
      return this;
    }

    /** Adds to {@link PodSpec#podAntiAffinity}. */
    public Builder awayFrom(PodAffinityTerm one) {
      podAntiAffinity.add(one);
      return this;
    }

    /** Replaces {@link PodSpec#preferredPods}. */
    public Builder preferredPods(List<Weighted<PodAffinityTerm>> all) {
      preferredPods.clear();
      preferredPods.addAll(all);
      return this;
    }

    /** Replaces {@link PodSpec#spreadConstraints}. */
    public Builder spreadConstraints(List<SpreadConstraint> all) {
      spreadConstraints.clear();
      spreadConstraints.addAll(all);
      return this;
    }

    /** Adds to {@link PodSpec#spreadConstraints}. */
    public Builder spread(SpreadConstraint one) {
      spreadConstraints.add(one);
      return this;
    }

    /** Replaces {@link PodSpec#volumes}. */
    public Builder volumes(List<PodVolume> all) {
      volumes.clear();
      volumes.addAll(all);
      return this;
    }

    /** Adds to {@link PodSpec#volumes}. */
    public Builder volume(PodVolume one) {
      volumes.add(one);
      return this;
    }

    /** Replaces {@link PodSpec#localVolumes}. */
    public Builder localVolumes(List<String> all) {
      localVolumes.clear();
      localVolumes.addAll(all);
      return this;
    }

    /** Sets {@link PodSpec#priority}. */
    public Builder priority(int value) {
      priority = value;
      return this;
    }

    /** Sets {@link PodSpec#preempts}. */
    public Builder preempts(boolean value) {
      preempts = value;
      return this;
    }

    /** Adds a trait, in place of any of its class. */
    public Builder trait(PodTrait one) {
      traits.removeIf(each -> each.getClass() == one.getClass());
      traits.add(one);
      traits.sort(Comparator.comparing(each -> each.getClass().getName()));
      return this;
    }

    /** Removes its trait of a class, if it has one. */
    public Builder withoutTrait(Class<? extends PodTrait> type) {
      traits.removeIf(type::isInstance);
      return this;
    }

    /** Sets {@link PodSpec#priorityClassName}. */
    public Builder priorityClassName(String value) {
      priorityClassName = value;
      return this;
    }

    /** Sets {@link PodSpec#schedulerName}. */
    public Builder schedulerName(String value) {
      schedulerName = value;
      return this;
    }

    /** Sets {@link PodSpec#hasDeadline}. */
    public Builder hasDeadline(boolean value) {
      hasDeadline = value;
      return this;
    }

    /** Replaces {@link PodSpec#unsimulated}. */
    public Builder unsimulated(List<String> all) {
      unsimulated.clear();
      unsimulated.addAll(all);
      return this;
    }

    /** Adds a container, from alternating resource names and quantities. */
    public Builder requests(String... namesAndQuantities) {
      return container(Container.of(Resources.of(namesAndQuantities)));
    }

    /** Adds a label that the node must have. */
    public Builder onNodesWith(String key, String value) {
      return nodeSelector(nodeSelector.with(key, value));
    }

    /**
     * Returns the result.
     *
     * @throws IllegalArgumentException if the requests add up to more than a {@code long} holds
     */
    public PodSpec build() {
      return new PodSpec(this);
    }
  }
}
