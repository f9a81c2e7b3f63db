package dev.headroom.kubernetes.internal.kubeconfig;

import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.internal.transport.Route;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}, by the rules of Go's clients. */
final class ProxyVariables {
  private static final Pattern ADDRESS =
      Pattern.compile(
          "((25[0-5]|2[0-4]\\d|1?\\d?\\d)(\\.(?!$)|$)){4}|[\\da-f]*:[\\da-f]*:[\\da-f:.]*");
  private static final Pattern RANGE = Pattern.compile("(.+)/(\\d{1,3})");
  private static final Pattern WITH_PORT = Pattern.compile("(\\[.+]|[^:]+):(\\d+)");

  private final Map<String, String> environment;

  ProxyVariables(Map<String, String> environment) {
    this.environment = environment;
  }

  Route routeTo(HttpUrl server) {
    String name = server.isHttps() ? "HTTPS_PROXY" : "HTTP_PROXY";
    String proxy = variable(name);
    if (proxy.isEmpty() || isExempt(server)) {
      return Route.DIRECT;
    }
    Route route = Route.through(proxy.contains("://") ? proxy : "http://" + proxy);
    if (route == null) {
      throw new InvalidInputException(name + " must be an http, https or socks5 URL");
    }
    return route;
  }

  private boolean isExempt(HttpUrl server) {
    InetAddress address = literal(server.host());
    return server.host().equals("localhost")
        || (address != null && address.isLoopbackAddress())
        || Arrays.stream(variable("NO_PROXY").toLowerCase(Locale.ROOT).split(",", -1))
            .map(String::strip)
            .anyMatch(entry -> !entry.isEmpty() && covers(entry, server, address));
  }

  private static boolean covers(String entry, HttpUrl server, @Nullable InetAddress address) {
    Matcher range = RANGE.matcher(entry);
    if (range.matches()) {
      return within(address, literal(range.group(1)), Integer.parseInt(range.group(2)));
    }
    Matcher withPort = WITH_PORT.matcher(entry);
    if (withPort.matches()) {
      return withPort.group(2).equals(String.valueOf(server.port()))
          && covers(withPort.group(1).replaceAll("[\\[\\]]", ""), server, address);
    }
    if (entry.equals("*")) {
      return true;
    }
    if (address != null) {
      return address.equals(literal(entry));
    }
    // With a leading dot or star, a domain covers its subdomains but not itself.
    return server.host().equals(entry)
        || server.host().endsWith("." + entry.replaceFirst("^\\*?\\.", ""));
  }

  private static boolean within(
      @Nullable InetAddress address, @Nullable InetAddress network, int prefix) {
    if (address == null || network == null || !address.getClass().equals(network.getClass())) {
      return false;
    }
    BigInteger difference =
        new BigInteger(1, address.getAddress()).xor(new BigInteger(1, network.getAddress()));
    return difference.bitLength() <= address.getAddress().length * Byte.SIZE - prefix;
  }

  /** Returns the address that a text spells out. It never looks a name up. */
  private static @Nullable InetAddress literal(String host) {
    try {
      return ADDRESS.matcher(host).matches() ? InetAddress.getByName(host) : null;
    } catch (UnknownHostException malformed) {
      return null;
    }
  }

  private String variable(String name) {
    String upper = environment.getOrDefault(name, "");
    return upper.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : upper;
  }
}
