package dev.headroom.kubernetes.internal.syntax;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Guesses what a mistyped name was meant to be. */
public final class Spelling {
  private static final Set<String> SCHEDULING_FIELDS =
      Set.of(
          "affinity",
          "hostPort",
          "initContainers",
          "limits",
          "nodeAffinity",
          "nodeName",
          "nodeSelector",
          "podAffinity",
          "podAntiAffinity",
          "priorityClassName",
          "replicas",
          "requests",
          "resources",
          "runtimeClassName",
          "taints",
          "tolerations",
          "topologySpreadConstraints",
          "volumeClaimTemplates");

  private Spelling() {}

  static boolean isSchedulingField(String name) {
    return SCHEDULING_FIELDS.contains(name);
  }

  /** Returns whether a kind ends in something like {@code List}. */
  static boolean resemblesList(String kind) {
    for (int length = 3; length <= 5; length++) {
      if (nearest(kind.substring(Math.max(0, kind.length() - length)), Set.of("List")) != null) {
        return true;
      }
    }
    return false;
  }

  /** Returns the candidate that is a slip or two away from a word, or null if none is. */
  public static @Nullable String nearest(String word, Collection<String> candidates) {
    // Loading the normalizer is slow, and ASCII has no look-alike forms.
    String plain =
        (isAscii(word) ? word : Normalizer.normalize(word, Normalizer.Form.NFKC))
            .strip()
            .toLowerCase(Locale.ROOT);
    String nearest = null;
    int least = plain.length() < 6 ? 2 : 3;
    for (String candidate : candidates) {
      if (Math.abs(plain.length() - candidate.length()) < least) {
        int slips = slips(plain, candidate.toLowerCase(Locale.ROOT));
        if (slips < least) {
          least = slips;
          nearest = candidate;
        }
      }
    }
    return nearest;
  }

  private static boolean isAscii(String word) {
    return StandardCharsets.US_ASCII.newEncoder().canEncode(word);
  }

  /** Counts letters added, dropped, changed or swapped with a neighbour. */
  private static int slips(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int changed = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(changed, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
