package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.terminal.UsageException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A flag's {@code HOST:PORT}. The host may be empty, and an IPv6 address stands in brackets. */
public record Address(String host, int port) {
  private static final int MAX_PORT = 65_535;
  private static final Pattern FORM = Pattern.compile("(?:\\[([^]]+)]|([\\w.-]*)):(\\d{1,5})");

  public Address {
    if (port < 0 || port > MAX_PORT) {
      throw new UsageException("a port must be from 0 to " + MAX_PORT + ", but is " + port);
    }
  }

  public static Address parse(String flag, String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new UsageException(flag + " takes HOST:PORT, but is '" + text + "'");
    }
    return new Address(
        Objects.requireNonNullElse(parts.group(1), parts.group(2)),
        Integer.parseInt(parts.group(3)));
  }

  /** Returns where to listen, on a default host if this names none. */
  public InetSocketAddress toListenOn(String defaultHost) {
    InetSocketAddress address = new InetSocketAddress(host.isEmpty() ? defaultHost : host, port);
    if (address.isUnresolved()) {
      throw new UsageException("cannot find the address of " + address.getHostString());
    }
    return address;
  }
}
