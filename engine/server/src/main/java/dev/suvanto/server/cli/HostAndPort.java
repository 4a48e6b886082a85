package dev.suvanto.server.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The value of an option that is spelled HOST:PORT. An IPv6 host keeps its brackets. */
record HostAndPort(String host, int port) {
  static final int MAX_PORT = 65_535;

  private static final Pattern SPELLING =
      Pattern.compile("([-\\w.]+|\\[[\\p{XDigit}:.]+]):(\\d{1,5})");

  static final class Converter implements ITypeConverter<HostAndPort> {
    @Override
    public HostAndPort convert(String text) {
      Matcher parts = SPELLING.matcher(text);
      if (!parts.matches() || Integer.parseInt(parts.group(2)) > MAX_PORT) {
        throw new TypeConversionException(
            "'" + text + "' is not HOST:PORT, such as 127.0.0.1:8080.");
      }
      return new HostAndPort(parts.group(1), Integer.parseInt(parts.group(2)));
    }
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
