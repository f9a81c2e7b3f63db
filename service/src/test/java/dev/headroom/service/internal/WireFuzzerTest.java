package dev.headroom.service.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.util.List;
import org.junit.jupiter.api.Test;

class WireFuzzerTest {
  @Test
  void everyCutAndEveryFlippedBitOfTheRecordingsIsAnsweredOrRefused() {
    for (ByteString request :
        List.of(
            Recordings.INLINE_REPLICAS,
            Recordings.INLINE_SETS,
            Recordings.BYTES_REPLICAS,
            Recordings.BYTES_SETS,
            Recordings.UNSCHEDULABLE)) {
      assertThat(WireFuzzer.answered(request)).isPositive();
      for (int bit = 0; bit < 8 * request.size(); bit++) {
        byte[] damaged = request.toByteArray();
        damaged[bit / 8] ^= (byte) (1 << (bit % 8));
        WireFuzzer.fuzzerTestOneInput(damaged);
        if (bit % 8 == 0) {
          WireFuzzer.answered(request.substring(0, bit / 8));
        }
      }
    }
  }
}
