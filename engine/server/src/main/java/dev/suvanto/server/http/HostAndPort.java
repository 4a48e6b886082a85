package dev.suvanto.server.http;

import dev.suvanto.RefusedException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An address that is spelled HOST:PORT. An IPv6 host keeps its brackets. */
public record HostAndPort(String host, int port) {
  public static final int MAX_PORT = 65_535;

  private static final Pattern SPELLING =
      Pattern.compile("([-\\w.]+|\\[[\\p{XDigit}:.]+]):(\\d{1,5})");

  /** Throws a {@link RefusedException} for any other spelling. */
  public static HostAndPort parse(String text) {
    Matcher parts = SPELLING.matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > MAX_PORT) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "'" + text + "' is not HOST:PORT, such as 127.0.0.1:8080.");
    }
    return new HostAndPort(parts.group(1), Integer.parseInt(parts.group(2)));
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
