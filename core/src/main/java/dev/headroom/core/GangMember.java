package dev.headroom.core;

import org.jspecify.annotations.Nullable;

/**
 * A pod's place in a gang: pods of one namespace of which none is bound until enough have a place.
 * Members that already run count. Immutable.
 *
 * <pre>{@code
 * spec.trait(GangMember.of("train", 16).within("example.com/rack"))
 * }</pre>
 *
 * @param gang what declares the gang, such as a PodGroup
 * @param index which of its gangs this is, from 0
 * @param perGang if above 0, a {@link Workload} of this pod puts so many replicas in each gang
 * @param minimum how many members must have a place
 */
public record GangMember(Owner gang, int index, int perGang, int minimum, Role role)
    implements PodTrait {
  /**
   * The members of a gang that have one name for their role, such as its workers.
   *
   * @param minimum how many of them must have a place
   * @param topologyKey the node label of which they share one value, or an empty string
   * @param exclusive whether that domain is closed to the other gangs of the same declaration
   */
  public record Role(String name, int minimum, String topologyKey, boolean exclusive) {
    /** The role of a member of which only the gang's minimum is asked. */
    public static final Role ANY = new Role("", 0, "", false);
  }

  /**
   * Checks the counts.
   *
   * @throws IllegalArgumentException if one is negative
   */
  public GangMember {
    if (index < 0 || perGang < 0 || minimum < 0 || role.minimum() < 0) {
      throw new IllegalArgumentException("gang " + gang + ": a count must not be negative");
    }
  }

  /** Returns the membership of a PodGroup. */
  public static GangMember of(String name, int minimum) {
    return new GangMember(new Owner("PodGroup", name), 0, 0, minimum, Role.ANY);
  }

  /** Returns a pod's membership, if it has one. O(traits). */
  public static @Nullable GangMember of(Pod pod) {
    return pod.spec().trait(GangMember.class);
  }

  /** Returns this membership, confined to the nodes with any one value of a label. */
  public GangMember within(String topologyKey) {
    Role confined = new Role(role.name(), role.minimum(), topologyKey, role.exclusive());
    return new GangMember(gang, index, perGang, minimum, confined);
  }

  /** Returns the same place in another gang of the same declaration. */
  public GangMember inGang(int otherIndex) {
    return new GangMember(gang, otherIndex, perGang, minimum, role);
  }

  /** Returns a pod with this membership, in place of any that it had. */
  public Pod enrol(Pod pod) {
    return pod.toBuilder().editSpec(spec -> spec.trait(this)).build();
  }
}
