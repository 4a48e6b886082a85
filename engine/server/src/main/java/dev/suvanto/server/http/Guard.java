package dev.suvanto.server.http;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpMethods;
import org.apache.pekko.http.javadsl.model.HttpRequest;

/**
 * Keeps other sites out. A page of another site can make the operator's browser send requests here,
 * but that browser then gives it away: by {@code Host} if the site's name was pointed at this
 * server, and otherwise by {@code Origin} or {@code Sec-Fetch-Site}. Nor can it send JSON without
 * asking first, and nothing here ever says yes.
 */
public final class Guard {
  /** Only spellings that need no name server, which could answer differently next time. */
  private static final String LOOPBACK =
      "(?i)localhost|\\[::1]|127(\\.(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)){3}";

  private static final Pattern HOST = Pattern.compile(LOOPBACK);
  private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[^]]+]|[^:]+)(:\\d+)?");
  private static final Pattern ADDRESS = Pattern.compile("\\[[0-9A-Fa-f:.]+]|[0-9]+(\\.[0-9]+){3}");

  private final String scheme;
  private final Predicate<String> isOwnName;

  /** Under TLS any name will do, since a browser checks it against the certificate. */
  Guard(boolean tls, String listeningOn, List<String> names) {
    scheme = tls ? "https://" : "http://";
    boolean outside = !isLoopback(listeningOn);
    isOwnName =
        name ->
            tls
                || isLoopback(name)
                || (outside && ADDRESS.matcher(name).matches())
                || name.equalsIgnoreCase(listeningOn)
                || names.stream().anyMatch(name::equalsIgnoreCase);
  }

  String scheme() {
    return scheme;
  }

  public static boolean isLoopback(String host) {
    return HOST.matcher(host).matches();
  }

  /** Why a request is not served, if it is not. */
  Optional<String> objection(HttpRequest request) {
    String host = header(request, "host").orElse("");
    var parts = HOST_AND_PORT.matcher(host);
    if (!parts.matches() || !isOwnName.test(parts.group(1))) {
      return Optional.of(
          "The Host header must be localhost, the server's address, or one of suvanto.http.host-names.");
    }
    boolean foreignOrigin =
        header(request, "origin")
            .filter(origin -> !origin.equalsIgnoreCase(scheme + host))
            .isPresent();
    boolean foreignSite =
        header(request, "sec-fetch-site")
            .filter(site -> !site.equals("same-origin") && !site.equals("none"))
            .isPresent();
    return foreignOrigin || foreignSite
        ? Optional.of("Requests from other sites are not served.")
        : Optional.empty();
  }

  static boolean hasWrongType(HttpRequest request) {
    var type = request.entity().getContentType().mediaType();
    return !request.method().equals(HttpMethods.GET)
        && !(type.isApplication() && type.subType().equals("json"));
  }

  static Optional<String> header(HttpRequest request, String name) {
    return request.getHeader(name).map(HttpHeader::value);
  }
}
