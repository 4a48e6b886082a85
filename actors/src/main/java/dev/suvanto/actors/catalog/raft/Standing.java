package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.network.NodeAddress;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * What a node must know of its place before it can reach the catalog.
 *
 * @param clustered whether it has founded or joined a cluster, and so must never run alone
 * @param clusterId empty for a lone node, and for a founder until it has registered
 * @param nodeId 0 until it has registered in a cluster
 * @param cleanIncarnation the last of its runs that forced every log before it ended, or 0
 * @param addresses where the storage nodes were last known to be, by identity
 */
public record Standing(
    boolean clustered,
    Optional<UUID> clusterId,
    int nodeId,
    long cleanIncarnation,
    Map<UUID, NodeAddress> addresses) {

  static final Standing ALONE = new Standing(false, Optional.empty(), 0, 0, Map.of());

  public Standing {
    addresses = Collections.unmodifiableMap(new TreeMap<>(addresses));
  }

  public Standing in(Optional<UUID> cluster) {
    return new Standing(true, cluster, nodeId, cleanIncarnation, addresses);
  }

  public Standing as(int id, Map<UUID, NodeAddress> among) {
    return new Standing(clustered, clusterId, id, cleanIncarnation, among);
  }

  public Standing stoppedCleanly(long incarnation) {
    return new Standing(clustered, clusterId, nodeId, incarnation, addresses);
  }

  void write(Encoder out) {
    out.flag(clustered).optional(clusterId, Encoder::uuid).int32(nodeId).int64(cleanIncarnation);
    out.int32(addresses.size());
    addresses.forEach((identity, address) -> out.uuid(identity).address(address));
  }

  static Standing read(Decoder in) {
    return new Standing(
        in.flag(), in.optional(Decoder::uuid), in.int32(), in.int64(), readAddresses(in));
  }

  private static Map<UUID, NodeAddress> readAddresses(Decoder in) {
    var addresses = new TreeMap<UUID, NodeAddress>();
    for (int left = in.count(); left > 0; left--) {
      addresses.put(in.uuid(), in.address());
    }
    return addresses;
  }
}
