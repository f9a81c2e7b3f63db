package dev.headroom.devices.internal.allocation;

/**
 * What a node says to a pod's claims.
 *
 * @param reason empty if they are met
 * @param fatal whether it is an error, which ends the scheduler's attempt on every node
 */
record Outcome(String reason, boolean fatal) {
  static final Outcome MET = new Outcome("", false);
  static final Outcome NO_DEVICES = new Outcome("cannot allocate all claims", false);
  static final Outcome OUT_OF_REACH = new Outcome("resourceclaim not available on the node", false);
  static final Outcome IN_USE = new Outcome("resourceclaim in use", false);
  static final Outcome INVALID_POOLS =
      new Outcome("invalid resource pools were encountered", false);
  static final Outcome GAVE_UP =
      new Outcome("the search for devices stopped at Headroom's limit", false);

  static Outcome error(String why) {
    return new Outcome("cannot allocate devices: " + why, true);
  }

  boolean isMet() {
    return reason.isEmpty();
  }
}
