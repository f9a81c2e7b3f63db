package dev.headroom.service.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.ToIntFunction;

/**
 * A Jazzer target: whatever the bytes, each RPC answers or refuses them as bad input. A request
 * that decodes goes on through the engine, on a small cluster.
 */
public final class WireFuzzer {
  private static final EstimatorService SERVICE =
      new EstimatorService(
          "m1",
          AccurateEstimator.of(ClusterMirror.of(Shop.CLUSTER)),
          Shop.CLUSTER::objects,
          new Metrics());

  private WireFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    answered(ByteString.copyFrom(data));
  }

  /** Returns how many of the three RPCs take the bytes. */
  static int answered(ByteString request) {
    int answered = 0;
    for (ToIntFunction<ByteString> rpc :
        List.<ToIntFunction<ByteString>>of(
            bytes -> SERVICE.maxReplicas(bytes).getMaxReplicas(),
            bytes -> SERVICE.maxSets(bytes).getMaxSets(),
            bytes -> SERVICE.unschedulable(bytes).getUnschedulableReplicas())) {
      try {
        assertThat(rpc.applyAsInt(request)).isNotNegative();
        answered++;
      } catch (IllegalArgumentException | NoSuchElementException refused) {
        assertThat(refused.getMessage()).isNotBlank();
      }
    }
    return answered;
  }
}
