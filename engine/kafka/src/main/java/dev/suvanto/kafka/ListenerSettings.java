package dev.suvanto.kafka;

import com.typesafe.config.Config;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Spelling;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.engine.access.ListenerSecurity;
import dev.suvanto.kafka.cluster.TopicDefaults;
import dev.suvanto.kafka.connection.Limits;
import java.net.InetSocketAddress;
import java.util.Optional;

/**
 * The settings under {@code suvanto.kafka}.
 *
 * @param host of the address to listen on, as it was spelled
 */
record ListenerSettings(
    String host,
    InetSocketAddress bind,
    Optional<NodeAddress> advertise,
    ListenerSecurity security,
    TopicDefaults topics,
    Limits limits) {
  private static final String ANY_PORT = ":0";

  /** Throws a {@link Fault} for an address that is malformed, or not allowed. */
  static ListenerSettings of(Config config, String listen) {
    // A node's address has a real port, so any port is parsed as one.
    boolean anyPort = listen.endsWith(ANY_PORT);
    var parsed = parse(anyPort ? listen + "1" : listen, listen);
    var bind = new InetSocketAddress(parsed.host(), anyPort ? 0 : parsed.port());
    var advertise =
        Optional.of(config.getString("suvanto.kafka.advertise"))
            .filter(text -> !text.isEmpty())
            .map(text -> parse(text, text));
    if (bind.isUnresolved()) {
      throw refused(listen, "its host is unknown. Check the name.");
    }
    var security = ListenerSecurity.of(config);

    if (!bind.getAddress().isLoopbackAddress()) {
      security.checkOffLoopback("The Kafka listener", parsed.host());
    }
    if (bind.getAddress().isAnyLocalAddress() && advertise.isEmpty()) {
      throw refused(
          listen,
          "clients could not be told where to connect. Set suvanto.kafka.advertise to this node's HOST:PORT.");
    }
    return new ListenerSettings(
        parsed.host(), bind, advertise, security, TopicDefaults.of(config), Limits.of(config));
  }

  private static NodeAddress parse(String text, String shown) {
    try {
      return NodeAddress.parse(text);
    } catch (Fault malformed) {
      throw refused(shown, "it is not HOST:PORT, as in 127.0.0.1:9092 or [::1]:9092.");
    }
  }

  private static Fault refused(String address, String why) {
    return new Fault(
        Fault.Kind.INVALID,
        "Kafka's protocol cannot be served at " + Spelling.quote(address) + ": " + why);
  }

  NodeAddress advertised(int boundPort) {
    return advertise.orElseGet(() -> new NodeAddress(host, boundPort));
  }
}
