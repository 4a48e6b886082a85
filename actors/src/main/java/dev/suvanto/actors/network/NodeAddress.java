package dev.suvanto.actors.network;

import dev.suvanto.actors.fault.Fault;
import java.util.Comparator;
import java.util.regex.Pattern;

/** Where a node listens, spelled as that node spells it. An IPv6 host keeps its brackets. */
public record NodeAddress(String host, int port) implements Comparable<NodeAddress> {
  private static final Pattern TEXT =
      Pattern.compile("([A-Za-z0-9][A-Za-z0-9.-]{0,252}|\\[[0-9A-Fa-f:.]{2,45}]):([0-9]{1,5})");
  private static final int MAX_PORT = 65_535;
  private static final Comparator<NodeAddress> ORDER =
      Comparator.comparing(NodeAddress::host).thenComparingInt(NodeAddress::port);

  /**
   * Reads {@code HOST:PORT}.
   *
   * @throws Fault INVALID if it is anything else
   */
  public static NodeAddress parse(String text) {
    var match = TEXT.matcher(text);
    int port = match.matches() ? Integer.parseInt(match.group(2)) : 0;
    if (port < 1 || port > MAX_PORT) {
      throw new Fault(
          Fault.Kind.INVALID,
          "'%s' is not a node's address. Write HOST:PORT with a port from 1 to %d, as in 127.0.0.1:7355 or [::1]:7355."
              .formatted(text, MAX_PORT));
    }
    return new NodeAddress(match.group(1), port);
  }

  @Override
  public int compareTo(NodeAddress other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
