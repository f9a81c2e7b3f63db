package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.cli.internal.Cli;
import dev.headroom.cli.internal.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@code serve} command on loopback, run on a thread of this process until it is closed. */
final class Served implements AutoCloseable {
  private static final Pattern PORT = Pattern.compile("Serving \\S+ on port (\\d+)\\R");

  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  private final Thread thread;
  private final int port;
  private int status = -1;

  Served(String flags) throws InterruptedException {
    String line =
        "serve --bind-address 127.0.0.1 --server-port 0 --health-probe-bind-address :0 --metrics-bind-address 0 "
            + flags;
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            log,
            new PrintStream(log, true, UTF_8),
            false,
            false,
            false);
    thread = new Thread(() -> status = Cli.run(terminal, line.split(" ")));
    thread.start();
    Matcher serving;
    while (!(serving = PORT.matcher(log.toString(UTF_8))).find()) {
      assertThat(thread.isAlive()).as(log.toString(UTF_8)).isTrue();
      Thread.sleep(20);
    }
    port = Integer.parseInt(serving.group(1));
  }

  String address() {
    return "127.0.0.1:" + port;
  }

  @Override
  public void close() throws InterruptedException {
    thread.interrupt();
    thread.join();
    assertThat(status).as(log.toString(UTF_8)).isZero();
  }
}
