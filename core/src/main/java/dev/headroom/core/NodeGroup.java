package dev.headroom.core;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A set of like nodes that can grow and shrink. */
public final class NodeGroup {
  /**
   * The annotation that puts a node in the group that it names, whatever the selectors say. A
   * planned node has it if its labels alone would not put it in its group.
   */
  public static final String MEMBER_OF = "headroom.dev/node-group";

  private final String name;
  private final Node template;
  private final int minSize;
  private final int maxSize;
  private final int targetSize;
  private final LabelSelector members;
  private final @Nullable Double pricePerHour;
  private final int priority;
  private final @Nullable NodePool pool;

  private NodeGroup(Builder builder) {
    this.name = builder.name;
    this.template = builder.template;
    this.minSize = builder.minSize;
    this.maxSize = builder.maxSize;
    this.targetSize = builder.targetSize;
    this.members = builder.members;
    this.pricePerHour = builder.pricePerHour;
    this.priority = builder.priority;
    this.pool = builder.pool;
    if (minSize < 0 || maxSize < minSize || targetSize < 0) {
      throw new IllegalArgumentException(
          "node group %s: sizes must not be negative, nor minSize above maxSize, but minSize is %s, maxSize %s and targetSize %s"
              .formatted(name, minSize, maxSize, targetSize));
    }
    if (pricePerHour != null && (pricePerHour < 0 || !Double.isFinite(pricePerHour))) {
      throw new IllegalArgumentException(
          "node group " + name + ": pricePerHour must be 0 or more, but is " + pricePerHour);
    }
  }

  /** Starts a group with no present nodes, no price and no limit. */
  public static Builder builder(String name, Node template) {
    return new Builder(name, template);
  }

  /** Returns a builder that starts from this one. */
  public Builder toBuilder() {
    return new Builder(this);
  }

  /** Returns the name. */
  public String name() {
    return name;
  }

  /** Returns what a new node looks like; its name is unused. */
  public Node template() {
    return template;
  }

  /** Returns the fewest nodes that the group may have. */
  public int minSize() {
    return minSize;
  }

  /** Returns the most nodes that the group may have, present ones included. */
  public int maxSize() {
    return maxSize;
  }

  /** Returns how many nodes the group has been asked for; those that it lacks are on their way. */
  public int targetSize() {
    return targetSize;
  }

  /** Returns which present nodes belong to the group. */
  public LabelSelector members() {
    return members;
  }

  /** Returns one node's price, if it is known. */
  public @Nullable Double pricePerHour() {
    return pricePerHour;
  }

  /** Returns the rank for the priority expander; higher is preferred. */
  public int priority() {
    return priority;
  }

  /** Returns the pool of which the group is one offering, or null if it stands alone. */
  public @Nullable NodePool pool() {
    return pool;
  }

  /** Returns the name that people know it by: its pool's, or else its own. */
  public String displayName() {
    return pool == null ? name : pool.name();
  }

  /** Returns whether a present node belongs to the group. */
  public boolean contains(Node node) {
    return members.matches(node.labels()) || name.equals(node.annotations().get(MEMBER_OF));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof NodeGroup that
            && name.equals(that.name)
            && template.equals(that.template)
            && minSize == that.minSize
            && maxSize == that.maxSize
            && targetSize == that.targetSize
            && members.equals(that.members)
            && Objects.equals(pricePerHour, that.pricePerHour)
            && priority == that.priority
            && Objects.equals(pool, that.pool));
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }

  /** Builds a {@link NodeGroup}. Not thread-safe. */
  public static final class Builder {
    private final String name;
    private Node template;
    private int minSize;
    private int maxSize = Integer.MAX_VALUE;
    private int targetSize;
    private LabelSelector members = LabelSelector.NOTHING;
    private @Nullable Double pricePerHour;
    private int priority;
    private @Nullable NodePool pool;

    private Builder(String name, Node template) {
      this.name = name;
      this.template = template;
    }

    private Builder(NodeGroup original) {
      name = original.name;
      template = original.template;
      minSize = original.minSize;
      maxSize = original.maxSize;
      targetSize = original.targetSize;
      members = original.members;
      pricePerHour = original.pricePerHour;
      priority = original.priority;
      pool = original.pool;
    }

    /** Sets {@link NodeGroup#template}. */
    public Builder template(Node value) {
      template = value;
      return this;
    }

    /** Sets {@link NodeGroup#minSize}. */
    public Builder minSize(int value) {
      minSize = value;
      return this;
    }

    /** Sets {@link NodeGroup#maxSize}. */
    public Builder maxSize(int value) {
      maxSize = value;
      return this;
    }

    /** Sets {@link NodeGroup#targetSize}. */
    public Builder targetSize(int value) {
      targetSize = value;
      return this;
    }

    /** Sets {@link NodeGroup#members}. */
    public Builder members(LabelSelector value) {
      members = value;
      return this;
    }

    /** Sets {@link NodeGroup#pricePerHour}. */
    public Builder pricePerHour(@Nullable Double value) {
      pricePerHour = value;
      return this;
    }

    /** Sets {@link NodeGroup#priority}. */
    public Builder priority(int value) {
      priority = value;
      return this;
    }

    /** Sets {@link NodeGroup#pool}. */
    public Builder pool(@Nullable NodePool value) {
      pool = value;
      return this;
    }

    /**
     * Returns the result.
     *
     * @throws IllegalArgumentException if the sizes contradict each other, or the price is negative
     */
    public NodeGroup build() {
      return new NodeGroup(this);
    }
  }
}
