package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import io.microraft.RaftEndpoint;
import java.util.UUID;

/**
 * A member of the Raft group. Raft never takes a member back, so a node that is called on again
 * gets a new seat, and begins it with an empty log.
 *
 * @param identity that of the node's data directory
 * @param number 0 for the founder, and otherwise one more than the log index of the member list
 *     that the seat was added to. So a node's later seats have higher numbers
 */
public record Seat(UUID identity, long number) implements RaftEndpoint {
  @Override
  public Object getId() {
    return identity + "#" + number;
  }

  public static void write(Encoder out, RaftEndpoint endpoint) {
    var seat = (Seat) endpoint;
    out.uuid(seat.identity).int64(seat.number);
  }

  public static Seat read(Decoder in) {
    return new Seat(in.uuid(), in.int64());
  }
}
