package dev.headroom.kubernetes.internal.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.kubernetes.internal.live.Contact.Report;
import dev.headroom.kubernetes.internal.live.Contact.State;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ContactTest {
  private long now = -5;
  private final Contact required = new Contact(null, () -> now);
  private final Contact optional = new Contact(required, () -> now);

  private void pass(int seconds) {
    now += Duration.ofSeconds(seconds).toNanos();
  }

  @Test
  void aQuietKindStaysCurrentWhileTheServerEndsItsWatches() {
    for (int i = 0; i < 10; i++) {
      required.opened(false);
      pass(30);
      assertThat(required.report())
          .isEqualTo(new Report(State.CURRENT, Duration.ofSeconds(30), ""));
      required.ended();
    }
  }

  @Test
  void silenceAloneMakesAKindStale() {
    required.opened(false);
    pass(51);
    assertThat(required.report())
        .isEqualTo(new Report(State.LOST, Duration.ofSeconds(51), "no word from the server"));
  }

  @Test
  void oneCutIsNoLossButASecondIsUntilAWatchHolds() {
    required.opened(false);
    pass(5);
    required.failed("reset");
    assertThat(required.report().state()).isEqualTo(State.CURRENT);
    required.failed("cannot connect");
    pass(135);
    required.opened(false);
    assertThat(required.report())
        .isEqualTo(new Report(State.LOST, Duration.ofSeconds(140), "cannot connect"));
    pass(1);
    assertThat(required.report()).isEqualTo(new Report(State.CURRENT, Duration.ofSeconds(1), ""));
  }

  @Test
  void watchesThatEndAtOnceVouchForNothingButAListDoes() {
    for (int i = 0; i < 3; i++) {
      required.opened(false);
      required.ended();
      pass(2);
    }
    required.opened(false);
    assertThat(required.report().state()).isEqualTo(State.LOST);
    assertThat(required.report().age()).hasSeconds(6);
    required.opened(true);
    assertThat(required.report()).isEqualTo(new Report(State.CURRENT, Duration.ZERO, ""));
  }

  @Test
  void aRefusalIsExcusedOnlyForAnOptionalKind() {
    required.refused("forbidden");
    optional.failed("cannot connect");
    assertThat(required.report().state()).isEqualTo(State.STARTING);
    assertThat(optional.report().state()).isEqualTo(State.STARTING);
    optional.refused("forbidden");
    optional.failed("cannot connect");
    assertThat(optional.report()).isEqualTo(new Report(State.EXCUSED, Duration.ZERO, "forbidden"));
  }

  @Test
  void aKindThatFailsWhileOthersAreFollowedIsExcusedButNotInAnOutage() {
    required.opened(false);
    optional.opened(false);
    optional.failed("reset");
    optional.failed("reset");
    assertThat(optional.report().state()).isEqualTo(State.EXCUSED);
    required.failed("cannot connect");
    optional.failed("cannot connect");
    assertThat(optional.report().state()).isEqualTo(State.LOST);
  }

  @Test
  void aKindThatIsRefusedLaterGoesOnAgeing() {
    optional.opened(false);
    optional.refused("forbidden");
    pass(600);
    assertThat(optional.report())
        .isEqualTo(new Report(State.EXCUSED, Duration.ofSeconds(600), "forbidden"));
  }
}
