package dev.suvanto.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.RefusedException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Base64;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;

/** Where a server is, and what its client shows to be let in. */
public final class Server {
  private final URI url;
  private final Optional<String> authorization;
  private final Optional<SSLSocketFactory> tls;

  /**
   * @param login a user's name, a colon and the password
   */
  public Server(URI url, Optional<String> login, Optional<SSLContext> tls) {
    this.url = url;
    // Connections are used again only if they come from the same factory.
    this.tls = tls.map(SSLContext::getSocketFactory);
    authorization =
        login.map(text -> "Basic " + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
  }

  HttpURLConnection open(String path) throws IOException {
    var target = URI.create(url.toString().replaceFirst("/$", "") + path).toURL();
    var connection = (HttpURLConnection) target.openConnection(Proxy.NO_PROXY);
    authorization.ifPresent(header -> connection.setRequestProperty("Authorization", header));
    if (connection instanceof HttpsURLConnection secure) {
      tls.ifPresent(secure::setSSLSocketFactory);
    }
    return connection;
  }

  RefusedException turnedAway() {
    return new RefusedException(
        RefusedException.Reason.UNAUTHENTICATED,
        authorization.isPresent()
            ? "The user's name or the password is wrong."
            : "The server at %s needs --user and a password, or --tls-certificate and --tls-key."
                .formatted(url));
  }

  @Override
  public String toString() {
    return url.toString();
  }
}
