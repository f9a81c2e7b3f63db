package dev.headroom.core;

/**
 * A ReplicaSet as one revision of a Deployment. The one with the highest number is current.
 *
 * @param name the ReplicaSet's name
 * @param deployment the name of the Deployment that controls it
 * @param number its {@code deployment.kubernetes.io/revision}, or 0 if it has none
 */
public record Revision(String namespace, String name, String deployment, long number)
    implements ClusterObject {}
