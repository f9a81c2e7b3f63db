package dev.headroom.snapshot.internal.nodes;

/** What placing a run of pods has decided, for the plugin that knows its class. Immutable. */
public interface Assumption {}
