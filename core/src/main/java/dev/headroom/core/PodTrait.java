package dev.headroom.core;

/**
 * Something that only some pods have, and that one plugin or step of the scheduler reads, such as
 * device claims. A {@link PodSpec} holds at most one of each class. Implement it as a record.
 */
public interface PodTrait {
  /** Returns this trait in the pod that replaces its own, without what only that pod was given. */
  default PodTrait renewed() {
    return this;
  }
}
