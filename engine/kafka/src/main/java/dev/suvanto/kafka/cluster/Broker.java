package dev.suvanto.kafka.cluster;

import dev.suvanto.actors.network.NodeAddress;
import org.jspecify.annotations.Nullable;

/** A node that Kafka's clients can reach. An IPv6 host has no brackets. */
public record Broker(int id, String host, int port, @Nullable String rack) {
  static Broker of(int id, NodeAddress address, String rack) {
    var host = address.host();
    return new Broker(
        id,
        host.startsWith("[") ? host.substring(1, host.length() - 1) : host,
        address.port(),
        rack.isEmpty() ? null : rack);
  }
}
