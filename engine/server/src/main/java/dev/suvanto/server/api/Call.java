package dev.suvanto.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One call of the HTTP API, with all that the OpenAPI document says of it.
 *
 * @param path its first segment in braces names the call's subject; any other is a field of the
 *     body
 * @param summary what it does, in a sentence
 * @param body {@link Nothing} if it takes none. A {@code GET} takes its fields from the query
 */
public record Call<Q, A>(
    String method, String path, String summary, Class<Q> body, Class<A> answer, Need<Q> need) {
  /** The body or the answer of a call that has none: {@code {}}. */
  public record Nothing() {}

  /** The path for a subject, which may hold any characters. */
  public String pathFor(String subject) {
    String segment = URLEncoder.encode(subject, UTF_8).replace("+", "%20");
    return path.replaceFirst("\\{\\w+}", segment);
  }

  public boolean takesQuery() {
    return method.equals("GET");
  }

  /** Whether its answer, or each of its events, is the JSON of {@link #answer}. */
  public boolean answersInJson() {
    return answer != Content.class && answer != CursorCalls.Page.class;
  }

  /** The names in braces, in order. */
  public List<String> variables() {
    return Arrays.stream(path.split("/", -1))
        .filter(segment -> segment.startsWith("{"))
        .map(Call::nameOf)
        .toList();
  }

  /** The {@link #variables}' values in order, provided that a path as sent is this call's. */
  public Optional<Map<String, String>> match(String rawPath) {
    String[] wanted = path.split("/", -1);
    String[] given = rawPath.split("/", -1);
    if (wanted.length != given.length) {
      return Optional.empty();
    }
    var values = new LinkedHashMap<String, String>();
    for (int i = 0; i < wanted.length; i++) {
      if (wanted[i].startsWith("{")) {
        values.put(nameOf(wanted[i]), URLDecoder.decode(given[i].replace("+", "%2B"), UTF_8));
      } else if (!wanted[i].equals(given[i])) {
        return Optional.empty();
      }
    }
    return Optional.of(values);
  }

  private static String nameOf(String segment) {
    return segment.substring(1, segment.length() - 1);
  }
}
