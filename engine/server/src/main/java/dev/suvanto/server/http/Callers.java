package dev.suvanto.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.access.Access;
import dev.suvanto.access.Caller;
import dev.suvanto.engine.access.ListenerSecurity;
import dev.suvanto.metrics.Health;
import java.util.Base64;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.pekko.http.javadsl.model.AttributeKeys;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.RemoteAddress;
import org.apache.pekko.http.javadsl.model.SslSessionInfo;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;

/** Finds out who sent a request: by Basic authentication, or else by its client certificate. */
record Callers(Supplier<Suvanto> engine, ListenerSecurity security) {
  static final HttpHeader CHALLENGE =
      RawHeader.create("WWW-Authenticate", "Basic realm=\"Suvanto\", charset=\"UTF-8\"");

  private static final Pattern BASIC = Pattern.compile("(?i)Basic +([A-Za-z0-9+/]+=?=?)");

  /**
   * The engine knows no rule before it has started. One that serves is not asked whether it has,
   * since it answers on a handler thread, and all of those may be held.
   */
  CompletionStage<Caller> identify(HttpRequest request, boolean awaitsStart) {
    var present = engine.get();
    var health = present.metrics().health();
    if (health == Health.READY || health == Health.DISK_FULL || health == Health.NO_QUORUM) {
      return identify(request, present.admin().access());
    }
    if (health == Health.STARTING && !awaitsStart) {
      throw new RefusedException(
          RefusedException.Reason.UNAVAILABLE,
          "The engine is starting, or waiting for its cluster. Try again soon.");
    }
    return present.ready().thenCompose(ready -> identify(request, present.admin().access()));
  }

  private CompletionStage<Caller> identify(HttpRequest request, Access access) {
    var from =
        request
            .getAttribute(AttributeKeys.remoteAddress)
            .flatMap(RemoteAddress::getAddress)
            .orElseThrow();
    var given = Guard.header(request, "authorization").filter(any -> security.authenticates());
    if (given.isEmpty()) {
      var session = request.getAttribute(AttributeKeys.sslSession).map(SslSessionInfo::getSession);
      return completedStage(
          access
              .recognize(session, from)
              .orElseThrow(
                  () ->
                      refusal(
                          "This server needs a user's name and password, or a client certificate.")));
    }
    String[] parts = decode(given.get()).split(":", 2);
    return access.signIn(parts[0], parts.length < 2 ? "" : parts[1], from);
  }

  private static String decode(String header) {
    var basic = BASIC.matcher(header);
    try {
      return new String(Base64.getDecoder().decode(basic.matches() ? basic.group(1) : "?"), UTF_8);
    } catch (IllegalArgumentException malformed) {
      throw refusal("The Authorization header must be Basic, with name:password in Base64.");
    }
  }

  private static RefusedException refusal(String message) {
    return new RefusedException(RefusedException.Reason.UNAUTHENTICATED, message);
  }
}
