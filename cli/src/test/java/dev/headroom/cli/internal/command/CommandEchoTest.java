package dev.headroom.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CommandEchoTest {
  @Test
  void credentialsAreHidden() {
    String line =
        "divide --kubeconfig /a --estimator-key-file=/b --token c=d --server=https://e:f@g@host/ -o html";
    assertThat(CommandEcho.of("headroom", List.of(line.split(" "))))
        .isEqualTo(
            "headroom divide --kubeconfig HIDDEN --estimator-key-file=HIDDEN --token HIDDEN"
                + " --server=https://HIDDEN@host/ -o html");
  }

  @Test
  void aShellWouldReadTheSameWords() {
    assertThat(CommandEcho.of("headroom", List.of("-l", "pool in (a)", "$(it's)", "", "=")))
        .isEqualTo("headroom -l 'pool in (a)' '$(it'\\''s)' '' =");
  }
}
