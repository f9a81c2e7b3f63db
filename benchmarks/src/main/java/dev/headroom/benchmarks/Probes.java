package dev.headroom.benchmarks;

import dev.headroom.core.Pod;
import java.util.Arrays;

/**
 * Hands out the pod to ask about: always the same one, or one whose size, label and selector the
 * engine holds nothing about. There are more of those than the snapshot keeps indexes for, so each
 * has been forgotten by the time that it comes round again.
 */
final class Probes {
  private static final int UNSEEN = 1 << 15;

  private final Pod[] pods;
  private int next;

  Probes(String shape, String rule) {
    pods = new Pod[shape.equals("unseen") ? UNSEEN : 1];
    Arrays.setAll(pods, i -> Workloads.probe("probe-" + i, rule, i).named("probe"));
  }

  Pod next() {
    return pods[next++ & (pods.length - 1)];
  }
}
