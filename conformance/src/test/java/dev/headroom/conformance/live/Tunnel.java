package dev.headroom.conformance.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ServerSocketFactory;

/** A proxy on loopback, for HTTP's CONNECT and SOCKS5. Every tunnel leads to one loopback port. */
final class Tunnel implements AutoCloseable {
  private static final int SOCKS = 5;
  private static final int BY_PASSWORD = 2;

  /** The hosts that were asked for, each after {@code user:password@} if that was given. */
  final Set<String> asked = ConcurrentHashMap.newKeySet();

  private final ServerSocket listener;
  private final int target;
  private final boolean demandsPassword;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  Tunnel(boolean tls, boolean demandsPassword, int target)
      throws IOException, GeneralSecurityException {
    ServerSocketFactory sockets =
        tls
            ? Identity.of("EC", "proxy", "127.0.0.1").context().getServerSocketFactory()
            : ServerSocketFactory.getDefault();
    this.listener = sockets.createServerSocket(0, 0, InetAddress.getByName("127.0.0.1"));
    this.target = target;
    this.demandsPassword = demandsPassword;
    threads.submit(
        () -> {
          while (true) {
            Socket client = listener.accept();
            threads.submit(() -> relay(client));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  private long relay(Socket client) throws IOException {
    try (client;
        Socket server = new Socket("127.0.0.1", target)) {
      DataInputStream in = new DataInputStream(client.getInputStream());
      OutputStream out = client.getOutputStream();
      asked.add(in.read() == SOCKS ? socks(in, out) : connect(in, out));
      threads.submit(() -> server.getInputStream().transferTo(out));
      return in.transferTo(server.getOutputStream());
    }
  }

  private static String connect(DataInputStream in, OutputStream out) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append((char) in.readUnsignedByte());
    }
    out.write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
    String[] basic = head.toString().split("Proxy-Authorization: Basic ");
    String user =
        basic.length == 1
            ? ""
            : new String(Base64.getDecoder().decode(basic[1].split("\r")[0]), UTF_8) + "@";
    return user + head.toString().split("[ :]")[1];
  }

  private String socks(DataInputStream in, OutputStream out) throws IOException {
    counted(in);
    out.write(new byte[] {SOCKS, (byte) (demandsPassword ? BY_PASSWORD : 0)});
    String user = "";
    if (demandsPassword) {
      in.skipNBytes(1);
      user = counted(in) + ":" + counted(in) + "@";
      out.write(new byte[] {1, 0});
    }
    in.skipNBytes(4);
    String host = counted(in);
    in.skipNBytes(2);
    out.write(new byte[] {SOCKS, 0, 0, 1, 127, 0, 0, 1, 0, 0});
    return user + host;
  }

  private static String counted(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readUnsignedByte()), UTF_8);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
