package dev.suvanto.actors.cluster;

import dev.suvanto.actors.network.NodeAddress;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.apache.pekko.remote.artery.tcp.SSLEngineProvider;
import scala.Option;

/** TLS 1.3 in which both sides show a certificate, and the caller checks the name of the called. */
final class NodeTls implements SSLEngineProvider {
  private static final String[] PROTOCOLS = {"TLSv1.3"};
  private static final int HANDSHAKE_BYTES = 1 << 17;

  /** More than the records of any handshake. */
  private static final int HANDSHAKE_STEPS = 32;

  private final SSLContext context;

  NodeTls(SSLContext context) {
    this.context = context;
  }

  /**
   * Has the node shake hands with itself, in memory. That finds a wrong key, name, date, usage or
   * authority at the start, where it would otherwise show only as a cluster that never forms.
   */
  static NodeTls checked(SSLContext context, NodeAddress self) {
    var tls = new NodeTls(context);
    try {
      tls.shakeHands(self);
    } catch (SSLException e) {
      throw ClusterSettings.invalid(
          "Other nodes would refuse this node's certificate (%s), so it has not started. The certificate must match its key, be in date, name %s, allow both server and client use, and come from a trusted authority."
              .formatted(e.getMessage(), self.host()));
    }
    return tls;
  }

  private void shakeHands(NodeAddress self) throws SSLException {
    var client = createClientSSLEngine(self.host(), self.port());
    var server = createServerSSLEngine(self.host(), self.port());
    var toServer = ByteBuffer.allocate(HANDSHAKE_BYTES);
    var toClient = ByteBuffer.allocate(HANDSHAKE_BYTES);
    var plain = ByteBuffer.allocate(HANDSHAKE_BYTES);
    for (int i = 0; i < HANDSHAKE_STEPS; i++) {
      step(client, toClient, toServer, plain);
      step(server, toServer, toClient, plain);
    }
  }

  private static void step(SSLEngine engine, ByteBuffer in, ByteBuffer out, ByteBuffer plain)
      throws SSLException {
    engine.unwrap(in.flip(), plain);
    in.compact();
    for (var task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) {
      task.run();
    }
    engine.wrap(ByteBuffer.allocate(0), out);
  }

  @Override
  public SSLEngine createServerSSLEngine(String host, int port) {
    var engine = context.createSSLEngine(host, port);
    engine.setUseClientMode(false);
    engine.setEnabledProtocols(PROTOCOLS);
    engine.setNeedClientAuth(true);
    return engine;
  }

  @Override
  public SSLEngine createClientSSLEngine(String host, int port) {
    var engine = context.createSSLEngine(host, port);
    engine.setUseClientMode(true);
    var parameters = engine.getSSLParameters();
    parameters.setProtocols(PROTOCOLS);
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    engine.setSSLParameters(parameters);
    return engine;
  }

  @Override
  public Option<Throwable> verifyClientSession(String host, SSLSession session) {
    return Option.empty();
  }

  @Override
  public Option<Throwable> verifyServerSession(String host, SSLSession session) {
    return Option.empty();
  }
}
