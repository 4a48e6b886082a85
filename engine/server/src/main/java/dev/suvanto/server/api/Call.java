package dev.suvanto.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;

/**
 * One call of the HTTP API.
 *
 * @param path has at most one variable segment, in braces, which names the call's subject
 * @param body {@link Nothing} if it takes none
 */
public record Call<Q, A>(String method, String path, Class<Q> body, Class<A> answer, Need<Q> need) {
  /** The body or the answer of a call that has none: {@code {}}. */
  public record Nothing() {}

  /** The path for a subject, which may hold any characters. */
  public String pathFor(String subject) {
    String segment = URLEncoder.encode(subject, UTF_8).replace("+", "%20");
    return path.replaceFirst("\\{\\w+}", segment);
  }

  /** The subject, or "" if it has none, provided that a path as it was sent is this call's. */
  public Optional<String> subjectOf(String rawPath) {
    String[] wanted = path.split("/", -1);
    String[] given = rawPath.split("/", -1);
    if (wanted.length != given.length) {
      return Optional.empty();
    }
    String subject = "";
    for (int i = 0; i < wanted.length; i++) {
      if (wanted[i].startsWith("{")) {
        subject = given[i];
      } else if (!wanted[i].equals(given[i])) {
        return Optional.empty();
      }
    }
    return Optional.of(URLDecoder.decode(subject.replace("+", "%2B"), UTF_8));
  }
}
