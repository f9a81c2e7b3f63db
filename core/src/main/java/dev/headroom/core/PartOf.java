package dev.headroom.core;

/**
 * Marks the template of one of several workloads that one object became, such as a RayCluster's
 * head. It binds no scheduler, but the object fits only if all its parts do at once.
 */
public record PartOf(Owner object) implements PodTrait {}
