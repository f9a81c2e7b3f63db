package dev.headroom.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.headroom.core.Pod;
import dev.headroom.predicates.CountingPlugin;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.NodeInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** An honest plugin passes the contract, and each lie fails the property that is meant for it. */
@AddLifecycleHook(Seeded.class)
class PluginContractTest extends PluginContract {
  private static final Verdict NO = Verdict.refuse("no");

  @Override
  protected Plugin plugin() {
    return new TwoPerHost();
  }

  private static int peers(Pod pod, NodeInfo node) {
    return (int) node.pods().stream().filter(other -> app(other).equals(app(pod))).count();
  }

  private static String app(Pod pod) {
    return pod.labels().getOrDefault("app", "");
  }

  private static class TwoPerHost implements CountingPlugin {
    @Override
    public String name() {
      return "TwoPerHost";
    }

    @Override
    public Verdict filter(Pod pod, NodeInfo node) {
      return peers(pod, node) < 2 ? Verdict.FITS : NO;
    }

    @Override
    public int copiesThatFit(Pod pod, NodeInfo node) {
      return 2 - peers(pod, node);
    }
  }

  @AddLifecycleHook(Seeded.class)
  public abstract static class Liar extends PluginContract {}

  public static class Overcounts extends Liar {
    @Override
    protected Plugin plugin() {
      return new TwoPerHost() {
        @Override
        public int copiesThatFit(Pod pod, NodeInfo node) {
          return 3 - peers(pod, node);
        }
      };
    }
  }

  public static class ReadsNames extends Liar {
    @Override
    protected Plugin plugin() {
      return new TwoPerHost() {
        @Override
        public Verdict filter(Pod pod, NodeInfo node) {
          return pod.name().endsWith("1") ? NO : super.filter(pod, node);
        }
      };
    }
  }

  public static class Remembers extends Liar {
    @Override
    protected Plugin plugin() {
      Map<String, Verdict> known = new HashMap<>();
      return new TwoPerHost() {
        @Override
        public Verdict filter(Pod pod, NodeInfo node) {
          return known.computeIfAbsent(node.name() + app(pod), unused -> super.filter(pod, node));
        }
      };
    }
  }

  public static class IsNeverReached extends Liar {
    @Override
    protected Plugin plugin() {
      return new TwoPerHost() {
        @Override
        public Verdict filter(Pod pod, NodeInfo node) {
          return app(pod).equals("solver") ? NO : Verdict.FITS;
        }
      };
    }
  }

  static List<Arguments> lies() {
    return List.of(
        arguments(
            Overcounts.class, "countsEqualPlacingOneAtATime", "are counted, but one at a time"),
        arguments(Overcounts.class, "plansToGrowReplay", "does not fit"),
        arguments(ReadsNames.class, "podsThatCountAsAlikeAreJudgedAlike", "count as alike"),
        arguments(
            Remembers.class,
            "answersDependOnTheClusterAndNotOnItsHistory",
            "but in a new snapshot"),
        arguments(IsNeverReached.class, "theArbitrariesReachThePlugin", "changed no verdict"));
  }

  @ParameterizedTest
  @MethodSource("lies")
  void aLieIsCaught(Class<?> liar, String property, String fault) {
    assertThat(FailedRun.of(liar, property, ShrinkingMode.OFF).failure).contains(fault);
  }
}
