package dev.suvanto.kafka.connection;

import dev.suvanto.access.Access;
import dev.suvanto.engine.access.ListenerSecurity;
import dev.suvanto.kafka.call.Session;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import java.util.Optional;
import javax.net.ssl.SSLSession;

/** What a new connection goes through before its first request. */
public record Gate(ListenerSecurity security, Access access) {
  /** Adds TLS, if it is on, and identifies the client as soon as that takes no password. */
  void open(Channel channel, Session session) {
    if (!security.encrypts()) {
      recognize(session, Optional.empty());
      return;
    }
    var tls = new SslHandler(security.newServerEngine());
    // The connection's deadline for signing in covers the handshake.
    tls.setHandshakeTimeoutMillis(0);
    tls.handshakeFuture()
        .addListener(
            handshake -> {
              if (handshake.isSuccess()) {
                recognize(session, Optional.of(tls.engine().getSession()));
              }
            });
    channel.pipeline().addFirst(tls);
  }

  private void recognize(Session session, Optional<SSLSession> tls) {
    access.recognize(tls, session.client().getAddress()).ifPresent(session::identify);
  }
}
