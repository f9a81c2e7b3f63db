package dev.headroom.kubernetes.internal.transport;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/**
 * Asks for a server by name in the handshake. The JDK would name only the address's host, and only
 * if it has a dot, but gateways route by names such as {@code kubernetes}.
 */
final class NamingSockets extends SSLSocketFactory {
  private final SSLSocketFactory tls;
  private final String serverName;

  NamingSockets(SSLSocketFactory tls, String serverName) {
    this.tls = tls;
    this.serverName = serverName;
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    String name = serverName.isEmpty() ? host : serverName;
    SSLSocket socket = (SSLSocket) tls.createSocket(plain, name, port, autoClose);
    boolean isOneLabel = name.matches("\\p{Alnum}([\\p{Alnum}-]{0,61}\\p{Alnum})?");
    if (isOneLabel) {
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setServerNames(List.of(new SNIHostName(name)));
      socket.setSSLParameters(parameters);
    }
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    throw onlyLayers();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    throw onlyLayers();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    throw onlyLayers();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    throw onlyLayers();
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return tls.getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return tls.getSupportedCipherSuites();
  }

  private static SocketException onlyLayers() {
    return new SocketException("OkHttp lays TLS over a socket that it has connected");
  }
}
